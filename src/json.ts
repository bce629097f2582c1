import type { Json } from './json-fields.js';
import { InputError, type Position } from './problems.js';

/** The one layout of the JSON that is printed or committed, so that equal values give equal bytes. */
export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** For text that may be torn, or no JSON at all. The value is not checked against its type. */
export function tryParseJson<Value = Json>(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function complaintOf(text: string): string {
  try {
    JSON.parse(text);
    return '';
  } catch (error) {
    return (error as Error).message;
  }
}

/** The engine gives no position for an unexpected token, so that is found as the shortest start which has one. */
function faultOffset(text: string, complaint: string): number {
  const given = /at position (\d+)( \(line.*)?$/.exec(complaint)?.[1];
  if (given) return Number(given);
  const isStray = (message: string): boolean => /^(Unexpected token|")/.test(message);
  if (!isStray(complaint)) return text.trimEnd().length;
  let [sound, faulty] = [0, text.length];
  while (faulty - sound > 1) {
    const middle = (sound + faulty) >>> 1;
    if (isStray(complaintOf(text.slice(0, middle)))) faulty = middle;
    else sound = middle;
  }
  return sound;
}

const SLIPS: [RegExp, string][] = [
  [/^[“”，：｛｝]/, 'JSON takes plain quotes, commas and colons, not full-width ones.'],
  [/^\/[/*]/, 'JSON takes no comments.'],
];

export function parseJson(text: string, position: Position): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine's message can quote the input, which may hold secrets; only the offset is kept.
    const offset = faultOffset(text, (error as Error).message);
    const before = text.slice(0, offset).split('\n');
    const place = { line: position.line ?? before.length, column: (before.at(-1)?.length ?? 0) + 1 };
    const remedy = SLIPS.find(([sign]) => sign.test(text.slice(offset, offset + 2)))?.[1];
    throw new InputError({ ...position, ...place, cause: 'not valid JSON', remedy });
  }
}
