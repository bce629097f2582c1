import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';

const HEARTBEAT_MS = 500;
const REPLICA_LIFE_MS = 5000;
const SILENT_TIMEOUTS = 3;

export interface LinkOptions {
  url: string;
  prefix: string;
  timeoutMs: number;
}

/** The connection to Redis: whether it answers, and how many replicas use it. */
export class RedisLink {
  readonly redis: Redis;
  /** As last counted, this one included. */
  replicas = 1;
  #online: boolean | undefined;
  #closed = false;
  #heartbeat: NodeJS.Timeout | undefined;
  readonly #id = randomUUID();
  readonly #key: string;
  readonly #onChange: (online: boolean, cause?: string) => void;

  constructor({ url, prefix, timeoutMs }: LinkOptions, onChange: (online: boolean, cause?: string) => void) {
    this.#key = `${prefix}:replicas`;
    this.#onChange = onChange;
    // A call must never wait for a reconnection, nor have its command replayed after it went on without.
    this.redis = new Redis(url, {
      lazyConnect: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      commandTimeout: timeoutMs,
      connectTimeout: timeoutMs,
      // After a failover the old connection can stay open, and be silent or read-only for good.
      socketTimeout: SILENT_TIMEOUTS * timeoutMs,
      reconnectOnError: ({ message }) => message.startsWith('READONLY'),
      retryStrategy: () => HEARTBEAT_MS,
    });
    this.redis.on('error', (error) => this.lost(error));
    this.redis.on('close', () => this.lost(new Error('the connection closed')));
  }

  get online(): boolean {
    return this.#online === true;
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Resolves whether or not Redis answers: a gateway starts without it, and joins later. */
  async open(): Promise<void> {
    await this.redis.connect().catch((error) => this.lost(error));
    await this.#beat();
  }

  lost(error: unknown): void {
    this.#become(false, (error as Error).message);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#heartbeat);
    // If this fails, the entry lapses by itself.
    await this.redis.zrem(this.#key, this.#id).catch(() => {});
    this.#online = false;
    this.redis.disconnect();
  }

  #become(online: boolean, cause?: string): void {
    if (this.#online === online || this.#closed) return;
    this.#online = online;
    this.#onChange(online, cause);
  }

  async #beat(): Promise<void> {
    const now = Date.now();
    try {
      const [, , replicas] = await Promise.all([
        this.redis.zadd(this.#key, now, this.#id),
        this.redis.zremrangebyscore(this.#key, 0, now - REPLICA_LIFE_MS),
        this.redis.zcard(this.#key),
        this.redis.pexpire(this.#key, REPLICA_LIFE_MS),
      ]);
      this.replicas = replicas;
      this.#become(true);
    } catch (error) {
      this.lost(error);
    }
    if (!this.#closed) this.#heartbeat = setTimeout(() => this.#beat(), HEARTBEAT_MS).unref();
  }
}
