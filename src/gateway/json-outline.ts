const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const LONG_STRING_BYTES = 512;

const tableOf = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const IS_PLAIN = tableOf(/[ !#-[\]-\xff]/);
const IS_SHORT_ESCAPE = tableOf(/["\\/bfnrt]/);
const IS_HEX = tableOf(/[\da-f]/i);

/** Byte offsets. */
export interface ByteSpan {
  start: number;
  end: number;
}

/** A top-level member. The span is that of its value. */
export interface JsonMember extends ByteSpan {
  key: string;
  keyStart: number;
  /** The long strings anywhere in its value, quotes included. */
  longStrings: ByteSpan[];
}

function isUnicodeEscape(json: Buffer, at: number): boolean {
  for (let digit = at + 2; digit < at + 6; digit++) if (!IS_HEX[json[digit] ?? 0]) return false;
  return json[at + 1] === 0x75;
}

/** Tests four bytes at once for a control character, a quote or a backslash, by the borrow that each would cause. */
function arePlain(word: number): boolean {
  const borrows = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
  return (borrows & ~word & 0x80808080) === 0;
}

/** Strings are checked here, because the long ones may never be parsed. */
function closingQuote(json: Buffer, words: DataView, opening: number): number {
  const { length } = json;
  for (let at = opening + 1; at < length; at++) {
    while (at + 4 < length && arePlain(words.getInt32(at, true))) at += 4;
    while (at + 1 < length && IS_PLAIN[json[at] as number] === 1) at++;
    const byte = json[at];
    if (byte === QUOTE) return at;
    if (byte !== BACKSLASH || !(IS_SHORT_ESCAPE[json[at + 1] ?? 0] || isUnicodeEscape(json, at))) break;
    at++;
  }
  throw new SyntaxError('a malformed string');
}

/**
 * Where the members of a JSON object lie. It throws on a malformed string, and leaves other faults to the parser.
 * As a function it would be inlined by the bundler as a closure, whose optimised code each full collection drops.
 */
export class JsonOutline {
  readonly members: JsonMember[] = [];

  constructor(json: Buffer) {
    const words = new DataView(json.buffer, json.byteOffset, json.length);
    let [depth, keyStart, start] = [0, 0, 0];
    let longStrings: ByteSpan[] = [];
    for (let at = 0; at < json.length; at++) {
      const byte = json[at] as number;
      // Setting this bit turns a square bracket into a curly one.
      const bracket = byte | 0x20;
      if (byte === QUOTE) {
        const opening = at;
        at = closingQuote(json, words, at);
        if (start === 0) keyStart = opening;
        else if (at - opening > LONG_STRING_BYTES) longStrings.push({ start: opening, end: at + 1 });
      } else if (bracket === 0x7b) depth++;
      else if (depth === 1 && byte === COLON) start = at + 1;
      else if (bracket === 0x7d ? --depth === 0 : depth === 1 && byte === COMMA) {
        if (start === 0) continue;
        const key = JSON.parse(json.toString('utf8', keyStart, start - 1));
        this.members.push({ key, keyStart, start, end: at, longStrings });
        start = 0;
        longStrings = [];
      }
    }
  }
}
