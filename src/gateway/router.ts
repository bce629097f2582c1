import { PassThrough, type Readable } from 'node:stream';
import type { BreakerState } from '../routing/breaker.js';
import type { WireName } from '../routing/models.schema.js';
import type { Tier } from '../tiers.js';
import type { Headers as HeaderValues } from './client.js';
import type { Engine } from './engine.js';
import type { Check, Incoming } from './request.js';
import { loadSetup, type RouterOptions } from './setup.js';
import type { TaskStatus } from './tasks.js';
import { endpointAt, WIRES } from './wires/index.js';

export interface CallOptions {
  /** Calls with one id share a tier, a gear, a model and a failure budget. */
  task?: string;
  /** Raises the tier; it never lowers it. */
  tier?: Tier;
  /** A fast answer that fails it is redone on slow. A stream is held back until it has passed. */
  check?: Check;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface Router {
  /** Routes a request body in the given wire's format. The response is the one that the gateway would send. */
  call(wire: WireName, body: object, options?: CallOptions): Promise<Response>;
  /** For the `fetch` option of the `openai` and `@anthropic-ai/sdk` clients. Only the URL's path is used. */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  task(id: string): Promise<TaskStatus | undefined>;
  /** Lets a paused task go on at once. */
  resume(id: string): Promise<TaskStatus | undefined>;
  /** By `provider/model`. */
  breakers(): Promise<Record<string, BreakerState>>;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
  /** Waits for open calls, writes the ledger and closes the connections. */
  close(): Promise<void>;
}

/** On Node 20, `Readable.toWeb` throws an uncaught error when its stream is cancelled with data on the way. */
function webStreamOf(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void source.destroy(),
  });
}

function respond(engine: Engine, incoming: Incoming, signal?: AbortSignal): Promise<Response> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const body = new PassThrough({ signal })
      .on('error', reject)
      .on('close', () => reject(new Error('The call was cut off.')));
    const writeHead = (status: number, values: HeaderValues): void => {
      const headers = Object.entries(values).map(([name, value]): [string, string] => [name, String(value)]);
      resolve(new Response(webStreamOf(body), { status, headers }));
    };
    engine.handle(incoming, Object.assign(body, { writeHead })).catch((error) => body.destroy(error));
  });
}

/** The gateway's router, in this process. The HTTP client, the logger and the metrics are loaded only now. */
export async function createRouter(options: RouterOptions = {}): Promise<Router> {
  const [setup, { assembleEngine }] = await Promise.all([loadSetup(options), import('./assemble.js')]);
  const engine = await assembleEngine(setup);
  const { tasks, breakers } = engine.services;
  return {
    async call(wire, body, { task, tier, check, signal, headers: given } = {}) {
      if (!Object.hasOwn(WIRES, wire)) throw new TypeError(`The wire must be one of ${Object.keys(WIRES).join(', ')}.`);
      const headers = Object.fromEntries(new Headers(given));
      if (task) headers['x-tiergate-task'] = Buffer.from(task).toString('latin1');
      if (tier) headers['x-tiergate-tier'] = tier;
      const incoming = { wire: WIRES[wire], query: '', headers, body: Buffer.from(JSON.stringify(body)), check };
      return respond(engine, incoming, signal);
    },
    async fetch(input, init) {
      const request = new Request(input, init);
      const { pathname, search } = new URL(request.url);
      const endpoint = request.method === 'POST' && endpointAt(pathname);
      if (!endpoint)
        return Response.json({ error: { message: `Tiergate does not route ${pathname}.` } }, { status: 404 });
      const body = Buffer.from(await request.arrayBuffer());
      const incoming = { ...endpoint, query: search, headers: Object.fromEntries(request.headers), body };
      // A Request's own signal stops following the caller's once the Request is collected.
      return respond(engine, incoming, init?.signal ?? request.signal);
    },
    task: (id) => tasks.status(id),
    resume: (id) => tasks.resume(id),
    breakers: () => breakers.states(),
    metrics: () => engine.metrics(),
    close: () => engine.close(),
  };
}
