import { InputError, type Position } from './problems.js';

/** The one layout of the JSON that is printed or committed, so that equal values give equal bytes. */
export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function parseJson(text: string, position: Position): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine's message can quote the input, which may hold secrets; only the offset is kept.
    const offset = /at position (\d+)/.exec((error as Error).message)?.[1];
    const before = text.slice(0, Number(offset ?? 0)).split('\n');
    const place = offset && { line: position.line ?? before.length, column: (before.at(-1)?.length ?? 0) + 1 };
    const remedy = /[“”，：｛｝]/.test(text.charAt(Number(offset ?? 0)))
      ? 'JSON takes plain quotes, commas and colons, not full-width ones.'
      : undefined;
    throw new InputError({ ...position, ...place, cause: 'not valid JSON', remedy });
  }
}
