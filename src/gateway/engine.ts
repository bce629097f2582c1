import type { SharedState } from '../storage/shared-state.js';
import { Call } from './call.js';
import { entryOf } from './call-entry.js';
import { type Client, headerOf, Refused, refusalReply, send } from './client.js';
import { countTokens } from './count-tokens.js';
import type { Vitals } from './metrics.js';
import { planCall } from './plan-call.js';
import { noProvider } from './refusals.js';
import { type Incoming, readRequest } from './request.js';
import type { Services } from './services.js';
import { unpack } from './unpack.js';

const LAST_WORDS_MS = 1000;

/** The router itself. The HTTP server and the library call are two thin ways in. */
export class Engine {
  readonly #open = new Map<Client, Promise<void>>();
  readonly #calls = new Set<Call>();

  constructor(
    private readonly state: SharedState,
    readonly services: Services,
  ) {}

  /** Answers the client, with an error in its wire's own format if need be. It rejects only on a fault in the code. */
  async handle(incoming: Incoming, client: Client): Promise<void> {
    const answering = this.#answer(incoming, client);
    this.#open.set(client, answering);
    try {
      await answering;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.services.recorder.recordRefusal(incoming.wire.name, error.refusal);
      send(client, refusalReply(incoming.wire, error.refusal));
    } finally {
      this.#open.delete(client);
    }
  }

  async vitals(): Promise<Vitals> {
    const breakers = await this.services.breakers.states();
    return { breakers, sharing: this.state.sharing, openCalls: this.#open.size };
  }

  async metrics(): Promise<string> {
    return this.services.recorder.metrics.render(await this.vitals());
  }

  /** Lets open calls finish, for `timeouts.drainMs` at most. Then each ends in an error. */
  async close(): Promise<void> {
    const { settings, recorder, fleet } = this.services;
    let limit = setTimeout(() => {
      for (const call of this.#calls) call.interrupt();
      limit = setTimeout(() => {
        for (const client of this.#open.keys()) client.destroy();
      }, LAST_WORDS_MS);
    }, settings.timeouts.drainMs);
    while (this.#open.size > 0) await Promise.allSettled(this.#open.values());
    clearTimeout(limit);
    await Promise.all([recorder.close(), this.state.close(), ...fleet.providers.map((provider) => provider.close())]);
  }

  async #answer(incoming: Incoming, client: Client): Promise<void> {
    const { services } = this;
    const receivedAt = performance.now();
    const models = services.fleet.models.filter(({ via }) => via.wire === incoming.wire);
    if (models.length === 0) throw new Refused(noProvider(incoming.wire, services.fleet));
    const encoding = headerOf(incoming.headers, 'content-encoding');
    if (encoding) incoming.body = await unpack(incoming.body, encoding, services.attempts.maxBytes);
    const request = readRequest(incoming, models, services.marks);
    const plan = await planCall(services, request, models);
    if (incoming.countsTokens) return countTokens(services, request, plan, client);
    const call = new Call(services, request, plan, client);
    this.#calls.add(call);
    try {
      await call.run();
    } finally {
      this.#calls.delete(call);
      services.recorder.recordCall(entryOf(call, receivedAt), call.bill, plan.reason);
    }
  }
}
