import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isLoopback } from './loopback.js';
import type { Refusal } from './wires/wire.js';

const TOKEN_HEADERS = ['x-tiergate-token', 'x-api-key', 'authorization'];

/** A browser sends the token as the password of Basic authentication. */
function tokenIn(value: string): string {
  const [, scheme = '', rest = value] = /^(bearer|basic) +(.*)$/i.exec(value) ?? [];
  return scheme.toLowerCase() === 'basic'
    ? Buffer.from(rest, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : rest;
}

function forbidden(message: string): Refusal {
  return { status: 403, code: 'forbidden', message };
}

/** Who may use the gateway, and with it the user's keys. */
export class Access {
  readonly #digest: Buffer | undefined;

  constructor(token: string | undefined) {
    this.#digest = token ? hash('sha256', token, 'buffer') : undefined;
  }

  /** A page on another site gives itself away by its Origin, and one that rebinds its name to loopback by its Host. */
  refuseBrowser({ host = '', origin }: IncomingHttpHeaders): Refusal | undefined {
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
      return forbidden('Tiergate takes no requests from web pages.');
    }
    if (this.#digest || isLoopback(host.replace(/:\d+$/, ''))) return undefined;
    return forbidden('Without a token, Tiergate answers only to localhost, 127.0.0.1 and [::1].');
  }

  /** Also takes the token out of the headers, so that it can never be forwarded to a provider. */
  refuseStranger(headers: IncomingHttpHeaders): Refusal | undefined {
    const digest = this.#digest;
    if (!digest) return undefined;
    const holders = TOKEN_HEADERS.filter((name) => {
      const value = headers[name];
      return typeof value === 'string' && timingSafeEqual(hash('sha256', tokenIn(value), 'buffer'), digest);
    });
    for (const name of holders) delete headers[name];
    if (holders.length > 0) return undefined;
    return { status: 401, code: 'invalid_api_key', message: "Send the gateway's token as the API key." };
  }
}
