import { tryParseJson } from '../json.js';
import { isObject, type Json } from '../json-fields.js';
import { errorIn, type ProviderError } from '../routing/faults.js';
import { dataOf, EVENT_END } from './sse.js';
import type { EventRole, ModelAnswer, Wire } from './wires/wire.js';

/** The end of an event that cannot hold a whole JSON object. */
const ODD_END = /\n\n(?<![}\n]\n\n)/;

const NAMED_ERROR = /^event: ?error$/m;

export interface GateOptions {
  /** Let nothing through before the end, so that the whole answer can be judged. */
  holdAll: boolean;
  /** The gateway asked for the usage chunk, and the client does not expect it. */
  dropUsage: boolean;
}

function eventsBefore(pattern: RegExp, events: string): string {
  const found = events.search(pattern);
  if (found < 0) return events;
  const end = events.lastIndexOf(EVENT_END, found - EVENT_END.length);
  return end < 0 ? '' : events.slice(0, end + EVENT_END.length);
}

/** Decides which events of a stream may reach the client now, and which wait for the answer to prove whole. */
export class EventGate {
  readonly answer: ModelAnswer = { text: '', toolCalls: [] };
  /** `working` is silent reasoning; `holding` lasts from the first tool call or finish reason to the end. */
  phase: 'opening' | 'working' | 'flowing' | 'holding' = 'opening';
  /** Set by the last event that is read: the stream's own end, the provider's error, or an event that is not JSON. */
  stop: 'end' | 'garbled' | { error: ProviderError } | undefined;
  /** Events that have not been let through. */
  held = '';
  #reasoning = false;
  readonly #roleOf: (event: Json) => EventRole;

  constructor(
    private readonly wire: Wire,
    request: Json,
    private readonly options: GateOptions,
  ) {
    this.#roleOf = wire.eventReader(this.answer, request);
  }

  /** A model may say nothing for a long time while it reasons or writes a tool call. */
  get mayFallSilent(): boolean {
    return this.#reasoning || (this.phase === 'holding' && !this.answer.ending && !this.options.holdAll);
  }

  /** Takes whole events, and returns those that may be sent. */
  pass(events: string): string {
    let [passed, rest] = ['', events];
    while (rest && !this.stop) {
      const plain = this.phase === 'flowing' && !this.#reasoning ? this.#plainLength(rest) : 0;
      const length = plain || rest.indexOf(EVENT_END) + EVENT_END.length;
      // A stray blank line can be left over when an event's end is split between chunks.
      const piece = length < EVENT_END.length ? rest : rest.slice(0, length);
      passed += plain ? piece : this.take(piece);
      rest = rest.slice(piece.length);
    }
    return passed;
  }

  /** Reads one event, and returns what it lets through. */
  take(event: string): string {
    const role = this.#read(event);
    if (role === undefined || (role === 'usage' && this.options.dropUsage)) return '';
    this.held += event;
    if (role === 'end') this.stop = 'end';
    if (role !== 'lead') this.#reasoning = role === 'working';
    if (role === 'hold' || role === 'end' || (role === 'content' && this.options.holdAll)) this.phase = 'holding';
    else if (role === 'content' && this.phase !== 'holding') this.phase = 'flowing';
    else if (role === 'working' && this.phase === 'opening') this.phase = 'working';
    return this.phase === 'flowing' ? this.#release() : '';
  }

  /** Gives up the chance of an unseen retry, and lets the opening events through. */
  open(): string {
    if (this.phase !== 'working') return '';
    this.phase = 'flowing';
    return this.#release();
  }

  #release(): string {
    const { held } = this;
    this.held = '';
    return held;
  }

  #plainLength(events: string): number {
    const ordinary = eventsBefore(this.wire.notable, events);
    return eventsBefore(ODD_END, ordinary).length;
  }

  #read(text: string): EventRole | undefined {
    const data = dataOf(text);
    if (!data) return 'lead';
    if (data === '[DONE]') return 'end';
    const event = tryParseJson(data);
    const error = isObject(event) ? this.#errorOf(event, text) : undefined;
    if (isObject(event) && !error) return this.#roleOf(event);
    this.stop = error ? { error } : 'garbled';
    return undefined;
  }

  /** Relays send errors in shapes of their own, whatever the wire. */
  #errorOf(event: Json, text: string): ProviderError | undefined {
    const isNamed = event.type === 'error' || event.object === 'error' || NAMED_ERROR.test(text);
    return this.wire.errorOf?.(event) ?? errorIn(200, event) ?? (isNamed ? event : undefined);
  }
}
