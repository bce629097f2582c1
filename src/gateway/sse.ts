import { StringDecoder } from 'node:string_decoder';
import { tryParseJson } from '../json.js';
import { isObject, type Json } from '../json-fields.js';

export const EVENT_END = '\n\n';
const DATA_LINE = /(?:^|\n)data: ?([^\n]*)/g;
const MORE_THAN_A_PING = /^data:(?!\s*\{\s*"type":\s*"(?:ping|keepalive)")/m;
const MOST_UNREAD_BLOCKS = 32;
const MOST_UNREAD_CHARACTERS = 256 * 1024;

/** Cuts a byte stream after its last whole event. A parser would lose the text, which is relayed as it came. */
export class EventFramer {
  readonly #decoder = new StringDecoder();
  #rest = '';
  #lastCharacter = '';

  /** The start of an event whose end has not arrived. */
  get rest(): string {
    return this.#rest;
  }

  /** The events that this chunk completes, with LF for every line ending. */
  push(chunk: Buffer): string {
    const decoded = this.#decoder.write(chunk);
    const before = this.#lastCharacter;
    this.#lastCharacter = decoded.at(-1) ?? before;
    // The second half of a CRLF that was split, or a byte order mark at the very start.
    const isSurplus = before === '\r' ? decoded.startsWith('\n') : before === '' && decoded.startsWith('\uFEFF');
    const unsplit = isSurplus ? decoded.slice(1) : decoded;
    const text = unsplit.includes('\r') ? unsplit.replace(/\r\n?/g, '\n') : unsplit;
    const found = text.lastIndexOf(EVENT_END);
    const straddles = text.startsWith('\n') && (before === '\n' || before === '\r');
    const end = found >= 0 ? found + EVENT_END.length : Number(straddles);
    const events = end > 0 ? this.#rest + text.slice(0, end) : '';
    this.#rest = (end > 0 ? '' : this.#rest) + text.slice(end);
    return events;
  }

  /** Some servers leave their last event open. A scrap with no data is dropped. */
  finish(): string {
    return dataOf(this.#rest) && this.#rest + EVENT_END;
  }
}

export function isOnlyPings(events: string): boolean {
  return !MORE_THAN_A_PING.test(events);
}

/** Empty for a comment. */
export function dataOf(event: string): string {
  return Array.from(event.matchAll(DATA_LINE), ([, line]) => line)
    .join('\n')
    .trim();
}

/** The text of a stream. It is seldom needed, so events are parsed only when it is, or when they begin to pile up. */
export class Transcript {
  #text = '';
  #unread: string[] = [];
  #unreadCharacters = 0;

  constructor(private readonly textOf: (event: Json) => unknown) {}

  get size(): number {
    return this.#text.length + this.#unreadCharacters;
  }

  add(events: string): void {
    this.#unread.push(events);
    this.#unreadCharacters += events.length;
    if (this.#unread.length > MOST_UNREAD_BLOCKS || this.#unreadCharacters > MOST_UNREAD_CHARACTERS) this.read();
  }

  read(): string {
    const events = this.#unread
      .join('')
      .split(EVENT_END)
      .map(dataOf)
      .filter(Boolean)
      .map(tryParseJson)
      .filter(isObject);
    this.#text += events
      .map(this.textOf)
      .filter((piece) => typeof piece === 'string')
      .join('');
    [this.#unread, this.#unreadCharacters] = [[], 0];
    return this.#text;
  }
}
