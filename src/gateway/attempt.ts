import type { Json } from '../json-fields.js';
import { errorIn, type ProviderError, type ProviderFault, statusOf } from '../routing/faults.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import { type Client, drained, type Headers, type Reply } from './client.js';
import { EventGate } from './event-gate.js';
import { type Exchange, ExchangeError } from './exchange.js';
import type { Model } from './fleet.js';
import { inStep } from './in-step.js';
import type { KeyHider } from './key-hider.js';
import { relayedDown } from './provider.js';
import { faultOf, objectIn, withWholeMessage } from './provider-error.js';
import type { ModelRequest } from './request.js';
import { EVENT_END, EventFramer, isOnlyPings, Transcript } from './sse.js';
import type { ModelAnswer } from './wires/wire.js';

const KEEP_ALIVE_MS = 10_000;

export interface AttemptSettings {
  timeouts: RoutingSettings['timeouts'];
  maxBytes: number;
  keyHider: KeyHider;
}

export interface AttemptPlan {
  request: ModelRequest;
  model: Model;
  /** The top-level members that make the request fit this model. */
  changes: Json;
  /** Added to the conversation, after an answer that broke the format. */
  instruction?: string;
  client: Client;
  /** The gateway's own reply headers. */
  headers: Headers;
  /** For a stream. */
  onFirstToken?(): void;
}

/** One request to one model. It relays a stream's content as it comes, and leaves the rest to be sent once judged. */
export class Attempt {
  answer: ModelAnswer | undefined;
  fault: ProviderFault | undefined;
  /** What the provider said, if the fault is an error of its own. */
  error: ProviderError | undefined;
  /** What has not been sent: the whole reply, or the end of a stream. */
  reply: Reply | undefined;
  /** The client has been sent something, so this attempt is the call's last. */
  seen = false;
  firstTokenMs: number | undefined;
  readonly model: Model;
  readonly #began = performance.now();
  readonly #exchange: Exchange;
  readonly #addsUsage: boolean;
  #transcript: Transcript | undefined;
  #lastSentAt = this.#began;
  #onlyPingsSince: number | undefined;

  constructor(
    readonly plan: AttemptPlan,
    private readonly settings: AttemptSettings,
  ) {
    const { request, model, instruction } = plan;
    const { wire, incoming } = request;
    const { stream_options: streamOptions } = request.body.skimmed;
    const meters = request.streamed && wire.name === 'openai-chat' && model.via.settings.streamUsage !== false;
    this.model = model;
    this.#addsUsage = meters && !streamOptions?.include_usage;
    const changes: Json = { ...plan.changes, model: model.name };
    if (instruction)
      Object.assign(changes, wire.withInstruction({ ...request.body.parseWhole(), ...changes }, instruction));
    if (this.#addsUsage) changes.stream_options = { ...streamOptions, include_usage: true };
    const body = request.body.with(changes);
    this.#exchange = model.via.send({
      body,
      headers: incoming.headers,
      query: incoming.query,
      subpath: incoming.subpath,
    });
  }

  get text(): string {
    return this.#transcript?.read() ?? this.answer?.text ?? '';
  }

  cancel(): void {
    this.#exchange.fail({ kind: 'connection', detail: 'cancelled' });
  }

  /** `firstTokenMs` limits the wait for a stream's first token, or for the whole of an unstreamed answer. */
  async run(firstTokenMs: number): Promise<void> {
    const exchange = this.#exchange;
    const { streamed } = this.plan.request;
    exchange.setDeadline(firstTokenMs, streamed ? 'first token' : 'answer');
    try {
      await exchange.opened();
      await inStep();
      if (streamed && exchange.status === 200) await this.#relay();
      else this.#readWhole(await exchange.whole(this.settings.maxBytes));
      exchange.release();
    } catch (error) {
      if (!(error instanceof ExchangeError)) throw error;
      this.fault = error.fault;
    }
  }

  #replyOf(body: Buffer | string): Reply {
    const { status, headers } = this.#exchange;
    return { status, headers: Object.assign(relayedDown(headers, this.settings.keyHider), this.plan.headers), body };
  }

  #faultOf(status: number, given: ProviderError | string): ProviderFault {
    this.error = withWholeMessage(given);
    return faultOf(this.error, status, this.#exchange.headers, this.model.via.settings, this.settings.keyHider);
  }

  #readWhole(bytes: Buffer): void {
    const { status } = this.#exchange;
    const { wire, incoming } = this.plan.request;
    const text = bytes.toString();
    const json = objectIn(text);
    const error = errorIn(status, json);
    if (error) {
      // An HTML page is a proxy's, and its words say nothing of the request.
      this.fault = this.#faultOf(status, /^\s*[<[{]/.test(text) ? error : text);
      // An error must not reach the client as a 200, which its SDK would take for an answer.
      const stated = statusOf(status, this.error ?? {});
      this.reply = { ...this.#replyOf(this.settings.keyHider.inText(text)), status: stated === 200 ? 400 : stated };
      return;
    }
    this.#heard();
    this.reply = this.#replyOf(bytes);
    if (incoming.countsTokens) return;
    const answer = wire.readAnswer(json);
    if (answer.ending) this.answer = answer;
    else this.fault = { kind: 'server', detail: 'the reply holds no answer' };
  }

  #heard(): void {
    this.model.lastHeardAt = performance.now();
    this.firstTokenMs = this.model.lastHeardAt - this.#began;
    if (this.plan.request.streamed) this.plan.onFirstToken?.();
  }

  async #relay(): Promise<void> {
    const { wire, body, incoming } = this.plan.request;
    const gate = new EventGate(wire, body.skimmed, { holdAll: Boolean(incoming.check), dropUsage: this.#addsUsage });
    this.answer = gate.answer;
    try {
      await this.#pump(gate);
    } catch (error) {
      // After its finish reason a chat answer is whole, even if the connection then breaks.
      if (!(error instanceof ExchangeError && gate.answer.ending)) throw error;
    }
    if (typeof gate.stop === 'object') throw this.#exchange.fail(this.#faultOf(200, gate.stop.error));
    if (!gate.answer.ending) {
      const detail =
        gate.stop === 'garbled' ? 'a stream event is not JSON' : 'the stream ended without a finish reason';
      throw this.#exchange.fail({ kind: 'connection', detail });
    }
    this.reply = this.#replyOf(gate.held);
  }

  async #pump(gate: EventGate): Promise<void> {
    const { timeouts, maxBytes } = this.settings;
    const exchange = this.#exchange;
    const framer = new EventFramer();
    const transcript = new Transcript(this.plan.request.wire.textOf);
    this.#transcript = transcript;
    while (!gate.stop) {
      const chunk = await exchange.next();
      const events = chunk ? framer.push(chunk) : framer.finish();
      const passed = chunk ? gate.pass(events) : events && gate.take(events);
      transcript.add(events);
      if (transcript.size + gate.held.length + framer.rest.length > maxBytes) throw exchange.tooLarge();
      if (gate.phase !== 'opening') {
        if (this.firstTokenMs === undefined) this.#heard();
        const patient = this.model.gear === 'slow' || gate.mayFallSilent;
        exchange.setIdleLimit(patient ? timeouts.slowIdleMs : timeouts.fastIdleMs);
        this.#watchPings(events);
      }
      if (!this.#write(passed || this.#signOfLife(gate))) await drained(this.plan.client, timeouts.slowIdleMs);
      if (chunk) continue;
      // Some relays answer a streamed request with 200 and a plain JSON error.
      const error = errorIn(200, objectIn(framer.rest));
      if (error) gate.stop ??= { error };
      return;
    }
  }

  /** A provider pings while its model works in silence, but also while its model is stuck. */
  #watchPings(events: string): void {
    const { unstreamedMs } = this.settings.timeouts;
    this.#onlyPingsSince = isOnlyPings(events) ? (this.#onlyPingsSince ?? performance.now()) : undefined;
    if (this.#onlyPingsSince === undefined || performance.now() - this.#onlyPingsSince < unstreamedMs) return;
    throw this.#exchange.fail({ kind: 'timeout', detail: `nothing but pings for ${unstreamedMs} ms` });
  }

  /** Clients hang up on a long silence, so while events are held back they are sent a comment. */
  #signOfLife(gate: EventGate): string {
    if (gate.stop || gate.phase === 'opening' || this.plan.request.incoming.check) return '';
    const longestSilenceMs = this.seen ? KEEP_ALIVE_MS : this.settings.timeouts.holdMs;
    return performance.now() - this.#lastSentAt < longestSilenceMs ? '' : `${gate.open()}: working${EVENT_END}`;
  }

  /** False when the client has fallen behind. */
  #write(events: string): boolean {
    const { client } = this.plan;
    if (!events || client.writableEnded) return true;
    if (!this.seen) client.writeHead(200, this.#replyOf('').headers);
    this.seen = true;
    this.#lastSentAt = performance.now();
    return client.write(events);
  }
}
