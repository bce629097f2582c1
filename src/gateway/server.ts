import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { InputError } from '../problems.js';
import { Access } from './access.js';
import { assembleEngine } from './assemble.js';
import { jsonReply, Refused, refusalReply, send } from './client.js';
import type { Engine } from './engine.js';
import { inStep } from './in-step.js';
import { isLoopback } from './loopback.js';
import { pageReply } from './pages.js';
import { requestTooLarge, STOPPING } from './refusals.js';
import { loadSetup, type RouterOptions } from './setup.js';
import { type GatewayStatus, statusOf } from './status.js';
import { endpointAt, WIRES } from './wires/index.js';
import type { Refusal } from './wires/wire.js';

/** Longer than the idle limit of common load balancers, so that they close first. */
const KEEP_ALIVE_MS = 65_000;
const BACKLOG = 4096;
const INTERNAL: Refusal = { status: 500, code: 'internal_error', message: 'Tiergate failed. Its log has the cause.' };

export interface GatewayOptions extends RouterOptions {
  /** Default: 127.0.0.1. Any address but loopback needs a token. */
  host?: string;
  /** 0 picks a free one. */
  port: number;
  /** Renders the HTML for `GET /`. */
  page?: (status: GatewayStatus) => Promise<string>;
}

export interface Gateway {
  url: string;
  /** Stops taking calls, and lets the open ones finish. */
  close(): Promise<void>;
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const refuse = (): void => {
      // The rest is read and dropped, or a client that is still sending would never see the error.
      request.removeAllListeners('data').resume();
      reject(new Refused(requestTooLarge(maxBytes)));
    };
    if (Number(request.headers['content-length']) > maxBytes) return refuse();
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > maxBytes) refuse();
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(chunks.length === 1 ? (chunks.pop() as Buffer) : Buffer.concat(chunks.splice(0))));
    request.on('error', () => reject(new Refused({ status: 400, code: 'aborted', message: 'The request broke off.' })));
  });
}

class Front {
  readonly server: Server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    this.#route(request, response).catch((error) => this.#fail(request, response, error));
  });

  constructor(
    private readonly engine: Engine,
    private readonly access: Access,
    private readonly page: (() => Promise<string>) | undefined,
  ) {}

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { engine, access } = this;
    const { method = '', url = '', headers } = request;
    const [path = ''] = url.split('?', 1);
    const isHealth = path === '/healthz';
    const refusal = access.refuseBrowser(headers) ?? (isHealth ? undefined : access.refuseStranger(headers));
    if (refusal) throw new Refused(refusal);
    const endpoint = method === 'POST' && endpointAt(path);
    const body = endpoint && (await readBody(request, engine.services.attempts.maxBytes));
    await inStep();
    if (!this.server.listening) throw new Refused(STOPPING);
    if (endpoint && body) return engine.handle({ query: url.slice(path.length), headers, body, ...endpoint }, response);
    if (!isHealth) return send(response, await pageReply(engine, method, path, this.page));
    const { sharing } = await engine.vitals();
    send(response, jsonReply({ status: sharing === 'cut-off' ? 'degraded' : 'ok', sharing }));
  }

  #fail({ url = '' }: IncomingMessage, response: ServerResponse, error: unknown): void {
    const { log } = this.engine.services.recorder;
    const refusal = error instanceof Refused ? error.refusal : INTERNAL;
    if (refusal === INTERNAL) log.error({ cause: (error as Error).stack }, 'internal error');
    else if (refusal.status !== 404) log.warn({ status: refusal.status, code: refusal.code }, 'refused');
    if (response.headersSent) return void response.destroy();
    const reply = refusalReply(endpointAt(url.split('?', 1)[0] ?? '')?.wire ?? WIRES['openai-chat'], refusal);
    if (refusal.status === 401) reply.headers['www-authenticate'] = 'Basic realm="Tiergate", charset="UTF-8"';
    if (refusal === STOPPING) reply.headers.connection = 'close';
    send(response, reply);
  }
}

/** Node does not count a connection as idle before its first request, and clients open spare ones. */
function idleCloser(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return () => {
    server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
}

export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { host = '127.0.0.1', port, page } = options;
  const setup = await loadSetup(options);
  const { tokenEnv } = setup.models.gateway;
  const token = setup.env[tokenEnv]?.trim();
  if (!token && !isLoopback(host)) {
    const remedy = `Set ${tokenEnv} to a long random secret, and give it to clients as their API key.`;
    throw new InputError({ cause: `listening on "${host}" needs a token, or anyone could spend your keys`, remedy });
  }
  const engine = await assembleEngine(setup);
  const render = page && (async (): Promise<string> => page(await statusOf(engine.services, setup.models)));
  const { server } = new Front(engine, new Access(token), render);
  const closeIdle = idleCloser(server);
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
  } catch (error) {
    await engine.close();
    throw new InputError({ cause: (error as Error).message, remedy: 'Choose another address with --port or --host.' });
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      await engine.close();
      // The last replies may still be on their way to slow clients.
      const sweep = setInterval(closeIdle, 20);
      closeIdle();
      const limit = setTimeout(() => server.closeAllConnections(), 5000);
      await closed;
      clearInterval(sweep);
      clearTimeout(limit);
    },
  };
}
