import type { Writable } from 'node:stream';
import type { Refusal, Wire } from './wires/wire.js';

export type Headers = Record<string, string | string[] | undefined>;

/** Where a reply goes: an HTTP response, or the body of the library's `Response`. */
export interface Client extends Writable {
  writeHead(status: number, headers: Headers): unknown;
}

export interface Reply {
  status: number;
  headers: Headers;
  body: Buffer | string;
}

/** Ends a request with one of the gateway's own errors. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

export function headerOf(headers: Headers, name: string): string | undefined {
  const value = headers[name];
  return (Array.isArray(value) ? value[0] : value) || undefined;
}

export function send(client: Client, { status, headers, body }: Reply): void {
  client.writeHead(status, { 'content-length': String(Buffer.byteLength(body)), ...headers });
  client.end(body);
}

export function jsonReply(value: unknown, status = 200, headers: Headers = {}): Reply {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) };
}

export function refusalReply(wire: Wire, refusal: Refusal): Reply {
  const { status, code, retryAfterMs } = refusal;
  const headers: Headers = {};
  // The gateway has done the retrying, and an SDK would multiply it. A rate limit passes by waiting, and another
  // replica can take over from one that is stopping.
  if (status !== 429 && code !== 'shutting_down') headers['x-should-retry'] = 'false';
  if (retryAfterMs !== undefined) headers['retry-after'] = String(Math.max(1, Math.ceil(retryAfterMs / 1000)));
  return jsonReply(wire.errorBody(refusal), status, headers);
}

/** Resolves when the client can take more, or is gone. One that reads nothing for `limitMs` is dropped. */
export function drained(client: Client, limitMs: number): Promise<void> {
  return new Promise((resolve) => {
    if (client.destroyed) return resolve();
    const timer = setTimeout(() => client.destroy(), limitMs);
    const done = (): void => {
      clearTimeout(timer);
      client.off('drain', done).off('close', done);
      resolve();
    };
    client.on('drain', done).on('close', done);
  });
}
