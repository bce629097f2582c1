import { randomUUID } from 'node:crypto';
import { isObject, type Json } from '../json-fields.js';
import { type ByteSpan, type JsonMember, JsonOutline } from './json-outline.js';

/** Below this, parsing everything is quicker than leaving some out. */
const SKIM_BYTES = 8192;
const CONVERSATION_KEYS = ['messages', 'input'];
/** No client's text can hold it by chance. */
const MARK = randomUUID();
const STAND_IN = new RegExp(`${MARK}(\\d+);`, 'g');

/**
 * A request's JSON object, with the bytes that it came in. Most of an agent's request is tool output, which routing
 * never reads, and decoding it would take more time than all the rest of the gateway's work.
 */
export class JsonBody {
  /** The value, with a stand-in for each long string in its conversation. */
  readonly skimmed: Json;
  readonly #members: JsonMember[];
  readonly #leftOut: ByteSpan[];

  /** Throws a SyntaxError unless the bytes hold a JSON object. */
  constructor(private readonly bytes: Buffer) {
    this.#members = new JsonOutline(bytes).members;
    this.#leftOut =
      bytes.length < SKIM_BYTES
        ? []
        : this.#members.flatMap(({ key, longStrings }) => (CONVERSATION_KEYS.includes(key) ? longStrings : []));
    let [text, copied] = ['', 0];
    for (const [index, { start, end }] of this.#leftOut.entries()) {
      text += `${bytes.toString('utf8', copied, start)}"${MARK}${index};"`;
      copied = end;
    }
    this.skimmed = JSON.parse(text + bytes.toString('utf8', copied));
    if (!isObject(this.skimmed)) throw new SyntaxError('not an object');
  }

  /** Puts the long strings back into text that was taken from `skimmed`. */
  restore(text: string): string {
    if (this.#leftOut.length === 0) return text;
    return text.replace(STAND_IN, (_, index) => {
      const { start, end } = this.#leftOut[Number(index)] as ByteSpan;
      return JSON.parse(this.bytes.toString('utf8', start, end));
    });
  }

  /** Not kept, so that an open call holds its request only once. */
  parseWhole(): Json {
    return JSON.parse(this.bytes.toString());
  }

  /**
   * The pieces of the body with top-level members set, or removed where the value is undefined. Every other byte stays
   * as it was: printing the value again would be slower, and would round large integers and reorder numeric keys.
   */
  with(values: Record<string, unknown>): Buffer[] {
    const { bytes } = this;
    const pieces: Buffer[] = [];
    let copied = 0;
    const splice = (start: number, end: number, text: string): void => {
      pieces.push(bytes.subarray(copied, start), Buffer.from(text));
      copied = end;
    };
    let kept = 0;
    for (const [index, { key, keyStart, start, end }] of this.#members.entries()) {
      const isChanged = Object.hasOwn(values, key);
      if (!isChanged || values[key] !== undefined) {
        if (isChanged) splice(start, end, JSON.stringify(values[key]));
        kept++;
        continue;
      }
      // A member goes with the comma before it or, if none before it is kept, with the comma after it.
      if (kept > 0) splice((this.#members[index - 1] as JsonMember).end, end, '');
      else splice(keyStart, this.#members[index + 1]?.keyStart ?? end, '');
    }
    const added = Object.keys(values).filter((key) => values[key] !== undefined && !Object.hasOwn(this.skimmed, key));
    if (added.length > 0) {
      const closing = bytes.lastIndexOf('}');
      const texts = added.map((key) => `${JSON.stringify(key)}:${JSON.stringify(values[key])}`);
      splice(closing, closing, (kept > 0 ? ',' : '') + texts.join());
    }
    pieces.push(bytes.subarray(copied));
    return pieces;
  }
}
