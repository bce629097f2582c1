import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { ProviderSettings } from '../routing/models.schema.js';
import type { Headers } from './client.js';
import { Exchange } from './exchange.js';
import type { HostMarks } from './host-marks.js';
import type { KeyHider } from './key-hider.js';
import { WIRES } from './wires/index.js';
import type { Wire } from './wires/wire.js';

/** One write is quicker than several, but a joined copy of a long request would be held until its answer ends. */
const MOST_JOINED_BYTES = 32 * 1024;
/** The starts of header names, beside the hosts' own. Others stay behind: they can hold cookies, or the credentials of a proxy in front. */
const RELAYED_UP = ['anthropic-', 'openai-beta', 'x-openai-', 'x-session-', 'x-client-request-id', 'user-agent'];
const CREDENTIALS = /^(authorization|x-api-key|chatgpt-account-id|openai-(organization|project))$/;
const NOT_RELAYED_DOWN =
  /^(connection|keep-alive|transfer-encoding|trailer|upgrade|content-length|date|set-cookie|alt-svc|location|strict-transport-security|www-authenticate)$|^(access-control|proxy|x-tiergate)-/;

export function credentialsIn(headers: Headers): string {
  const names = Object.keys(headers).filter((name) => CREDENTIALS.test(name));
  return JSON.stringify(names.sort().map((name) => headers[name]));
}

export function relayedDown(headers: Headers, keyHider: KeyHider): Headers {
  const relayed: Headers = {};
  for (const name in headers) {
    if (!NOT_RELAYED_DOWN.test(name) && !keyHider.holdsKey(name, headers[name])) relayed[name] = headers[name];
  }
  return relayed;
}

export interface Outgoing {
  body: Buffer[];
  /** The client's headers and query string. */
  headers: Headers;
  query: string;
  subpath?: string;
}

export class Provider {
  readonly wire: Wire;
  readonly #url: URL;
  readonly #path: string;
  readonly #dispatcher: Dispatcher;
  readonly #relayedUp: RegExp;
  readonly #ownHeaders: Headers;

  constructor(
    readonly name: string,
    readonly settings: ProviderSettings,
    key: string | undefined,
    dispatcher: Dispatcher,
    marks: HostMarks,
  ) {
    const relayed = [...RELAYED_UP, ...marks.sessionHeaders, ...marks.relayedHeaders];
    this.#relayedUp = new RegExp(`^(${relayed.join('|')})`);
    this.wire = WIRES[settings.wire];
    this.#url = new URL(settings.baseUrl);
    this.#path = this.wire.pathUnder(this.#url.pathname.replace(/\/+$/, ''));
    this.#dispatcher = dispatcher;
    this.#ownHeaders = {
      'content-type': 'application/json',
      'accept-encoding': 'identity',
      ...(settings.wire === 'anthropic' && { 'anthropic-version': '2023-06-01' }),
      ...(key && this.wire.authHeaders(key)),
    };
  }

  send({ body: pieces, headers: given, query, subpath = '' }: Outgoing): Exchange {
    const headers: Headers = Object.assign({}, this.#ownHeaders);
    for (const name in given) {
      if (this.#relayedUp.test(name) || (this.settings.forwardAuth && CREDENTIALS.test(name)))
        headers[name] = given[name];
    }
    const { origin, search } = this.#url;
    const path = this.#path + subpath + search + (search ? query.replace('?', '&') : query);
    const bytes = pieces.reduce((sum, { length }) => sum + length, 0);
    headers['content-length'] = String(bytes);
    // undici takes any iterable, though its types do not say so.
    const body = bytes <= MOST_JOINED_BYTES ? Buffer.concat(pieces, bytes) : (pieces as unknown as Readable);
    const exchange = new Exchange();
    this.#dispatcher.dispatch({ origin, path, method: 'POST', headers, body }, exchange);
    return exchange;
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}
