import { LRUCache } from 'lru-cache';
import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import type { SharedState, Stored, Table, TableSpec } from './shared-state.js';

export function expiringMap<Value extends Stored>(keepMost: number, keepMs: number): LRUCache<string, Value> {
  return new LRUCache({ max: keepMost, ttl: keepMs, ttlResolution: Math.min(1000, keepMs >> 4) });
}

/** The limiter rejects with the time to wait when its tokens are gone, and with an Error when its store is. */
export async function takeToken(limiter: RateLimiterAbstract, name: string, tokens = 1): Promise<number> {
  try {
    await limiter.consume(name, tokens);
    return 0;
  } catch (refusal) {
    if (refusal instanceof Error) throw refusal;
    return Math.max(1, (refusal as { msBeforeNext: number }).msBeforeNext);
  }
}

/** The state of a gateway that runs alone. */
export function memoryState(): SharedState {
  return {
    sharing: 'local',
    table<Value extends Stored>(spec: TableSpec<Value>): Table<Value> {
      const values = expiringMap<Value>(spec.keepMost, spec.keepMs);
      return {
        async update(key, step) {
          const [value, result] = step(values.get(key) ?? spec.initial);
          if (value !== spec.initial) values.set(key, value);
          return result;
        },
      };
    },
    async bucket(name, { requests, perSeconds }) {
      const { RateLimiterMemory } = await import('rate-limiter-flexible');
      const limiter = new RateLimiterMemory({ points: requests, duration: perSeconds });
      return () => takeToken(limiter, name);
    },
    async close() {},
  };
}
