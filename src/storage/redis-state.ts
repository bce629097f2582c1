import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { takeToken } from './memory-state.js';
import { type LinkOptions, RedisLink } from './redis-link.js';
import { RedisTable, type Swap } from './redis-table.js';
import type { RateLimit, SharedState, Sharing, Table, TableSpec, TakeToken, Urgency } from './shared-state.js';

const FORMAT_VERSION = 'v1';
const MOST_SWAPS_AT_ONCE = 500;
const SOON_MS = 5;
const RELISTEN_MS = 100;

/** KEYS[1] is the stream of announcements. Each further key has four arguments, in the order of `Swap`. */
const SWAP_SCRIPT = `
local outcomes = {}
for i = 2, #KEYS do
  local expected, next, keep, announce = unpack(ARGV, 4 * i - 7, 4 * i - 4)
  local actual = redis.call('GET', KEYS[i]) or ''
  outcomes[i - 1] = actual == expected and 1 or actual
  if actual == expected and next ~= '' then
    redis.call('SET', KEYS[i], next, 'PX', keep)
    if announce == '1' then
      redis.call('XADD', KEYS[1], 'MAXLEN', '~', 10000, '*', KEYS[i], next)
      redis.call('PEXPIRE', KEYS[1], keep)
    end
  end
end
return outcomes`;

interface Swapping {
  swap(keyCount: number, keysAndArguments: (string | number)[]): Promise<(1 | string)[]>;
}

type AnyTable = Pick<RedisTable<unknown>, 'prefix' | 'takeSwaps' | 'hear' | 'resend'>;

/** State that replicas share. While Redis is away each goes on with its own copy, and they rejoin when it is back. */
export class RedisState implements SharedState {
  readonly #link: RedisLink;
  readonly #listener: Redis;
  readonly #prefix: string;
  readonly #tables: AnyTable[] = [];
  #sending: Promise<void> | undefined;
  #due = false;
  #soon: NodeJS.Timeout | undefined;

  constructor(options: LinkOptions, onChange: (sharing: Sharing, cause?: string) => void) {
    this.#prefix = `${options.prefix}:${FORMAT_VERSION}`;
    this.#link = new RedisLink({ ...options, prefix: this.#prefix }, (online, cause) => {
      if (online) for (const table of this.#tables) table.resend();
      onChange(this.sharing, cause);
    });
    this.#link.redis.defineCommand('swap', { lua: SWAP_SCRIPT });
    this.#listener = this.#link.redis.duplicate({
      commandTimeout: undefined,
      socketTimeout: undefined,
      keepAlive: options.timeoutMs,
    });
    // The main connection reports the same faults.
    this.#listener.on('error', () => {});
    // The listener is silent even when all is well, so it reconnects whenever the main connection has to.
    this.#link.redis.on('reconnecting', () => this.#listener.stream?.destroy());
  }

  get sharing(): Sharing {
    return this.#link.online ? 'shared' : 'cut-off';
  }

  async open(): Promise<void> {
    await Promise.all([this.#link.open(), this.#listener.connect().catch(() => {})]);
    void this.#listen();
  }

  table<Value>(spec: TableSpec<Value>): Table<Value> {
    const table = new RedisTable(spec, `${this.#prefix}:${spec.name}:`, {
      isOnline: () => this.#link.online,
      wake: (urgency) => this.#wake(urgency),
    });
    this.#tables.push(table);
    return table;
  }

  async bucket(name: string, { requests, perSeconds }: RateLimit): Promise<TakeToken> {
    const { RateLimiterMemory, RateLimiterRedis } = await import('rate-limiter-flexible');
    const limit = { points: requests, duration: perSeconds };
    const shared = new RateLimiterRedis({ ...limit, storeClient: this.#link.redis, keyPrefix: `${this.#prefix}:rate` });
    const own = new RateLimiterMemory(limit);
    // Cut off, each replica pays for all of them, so that together they still keep to the limit.
    const takeOwnShare = (): Promise<number> => takeToken(own, name, Math.min(requests, this.#link.replicas));
    return async () => {
      const wait = this.#link.online
        ? await takeToken(shared, name).catch((error) => this.#link.lost(error))
        : undefined;
      if (wait === undefined) return takeOwnShare();
      // The share is kept up to date, so that losing Redis does not hand out a period's tokens a second time.
      if (wait === 0) await takeOwnShare();
      return wait;
    };
  }

  async close(): Promise<void> {
    this.#wake('now');
    await this.#sending;
    await this.#link.close();
    this.#listener.disconnect();
  }

  #wake(urgency: Urgency): void {
    if (urgency === 'now') {
      this.#due = true;
      this.#sending ??= this.#sendAll();
      return;
    }
    this.#soon ??= setTimeout(() => {
      this.#soon = undefined;
      this.#wake('now');
    }, SOON_MS);
  }

  /** One round trip carries the swaps of every call that is waiting. */
  async #sendAll(): Promise<void> {
    while (this.#due) {
      await nextTurn();
      this.#due = false;
      const swaps = this.#tables.flatMap((table) => table.takeSwaps());
      while (swaps.length > 0) await this.#send(swaps.splice(0, MOST_SWAPS_AT_ONCE));
    }
    this.#sending = undefined;
  }

  async #send(swaps: readonly Swap[]): Promise<void> {
    const keys = [`${this.#prefix}:vital`, ...swaps.map(({ key }) => key)];
    const values = swaps.flatMap(({ expected, next, keepMs, announce }) => [expected, next, keepMs, Number(announce)]);
    let outcomes: (1 | string)[] = [];
    try {
      const redis = this.#link.redis as Redis & Swapping;
      if (this.#link.online) outcomes = await redis.swap(keys.length, [...keys, ...values]);
    } catch (error) {
      this.#link.lost(error);
    }
    for (const [index, { settle }] of swaps.entries()) {
      const outcome = outcomes[index];
      settle(outcome === 1 ? true : outcome);
    }
  }

  /** Reads from the start of the stream, so that a replica that joins late hears the earlier announcements too. */
  async #listen(): Promise<void> {
    let last = '0';
    while (!this.#link.closed) {
      try {
        const streams = await this.#listener.xread('BLOCK', 0, 'STREAMS', `${this.#prefix}:vital`, last);
        for (const [id, [key = '', json = '']] of streams?.[0]?.[1] ?? []) {
          last = id;
          const table = this.#tables.find(({ prefix }) => key.startsWith(prefix));
          table?.hear(key.slice(table.prefix.length), json, Number.parseInt(id, 10));
        }
      } catch {
        await sleep(RELISTEN_MS, undefined, { ref: false });
      }
    }
  }
}
