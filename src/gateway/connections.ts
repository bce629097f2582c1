/// <reference path="./undici-pool.d.ts" />
import type { Dispatcher } from 'undici';
import Pool from 'undici/lib/dispatcher/pool.js';
import { isLoopback } from './loopback.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** An exchange keeps its own time limits. */
const OPTIONS = { headersTimeout: 0, bodyTimeout: 0 };

/** The connections to one provider, through the proxy that the environment names, if any. */
export async function connectionsTo(baseUrl: string, env: Environment): Promise<Dispatcher> {
  const { origin, hostname } = new URL(baseUrl);
  const setting = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? '';
  const [httpProxy, httpsProxy, noProxy] = ['http_proxy', 'https_proxy', 'no_proxy'].map(setting);
  if (isLoopback(hostname) || !(httpProxy || httpsProxy)) return new Pool(origin, OPTIONS);
  const { EnvHttpProxyAgent } = await import('undici');
  return new EnvHttpProxyAgent({ ...OPTIONS, httpProxy, httpsProxy, noProxy });
}
