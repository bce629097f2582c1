const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;

interface Member {
  key: string;
  /** Where its value starts and ends. */
  start: number;
  end: number;
}

function endOfString(json: Buffer, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
  return at;
}

function topLevelMembers(json: Buffer): Member[] {
  const members: Member[] = [];
  let [depth, keyStart, start] = [0, 0, 0];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at] as number;
    // Setting this bit turns a square bracket into a curly one.
    const bracket = byte | 0x20;
    if (byte === QUOTE) {
      if (start === 0) keyStart = at;
      at = endOfString(json, at);
    } else if (bracket === 0x7b) depth++;
    else if (depth === 1 && byte === COLON) start = at + 1;
    else if (bracket === 0x7d ? --depth === 0 : depth === 1 && byte === COMMA) {
      if (start > 0) members.push({ key: JSON.parse(json.toString('utf8', keyStart, start - 1)), start, end: at });
      start = 0;
    }
  }
  return members;
}

/**
 * Sets top-level members of a valid JSON object and leaves every other byte as it was. Parsing and printing it again
 * would be slower, and would round large integers and reorder numeric keys.
 */
export function withMembers(json: Buffer, values: Record<string, unknown>): Buffer {
  const members = topLevelMembers(json);
  const pieces: Buffer[] = [];
  // A byte order mark is left behind, since providers refuse it.
  let copied = json.indexOf('{');
  const splice = (start: number, end: number, text: string): void => {
    pieces.push(json.subarray(copied, start), Buffer.from(text));
    copied = end;
  };
  for (const { key, start, end } of members) {
    if (Object.hasOwn(values, key)) splice(start, end, JSON.stringify(values[key]));
  }
  const added = Object.entries(values).filter(([name]) => !members.some(({ key }) => key === name));
  if (added.length > 0) {
    const closing = json.lastIndexOf('}');
    splice(closing, closing, (members.length > 0 ? ',' : '') + JSON.stringify(Object.fromEntries(added)).slice(1, -1));
  }
  return Buffer.concat([...pieces, json.subarray(copied)]);
}
