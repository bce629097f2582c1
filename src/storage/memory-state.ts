import { LRUCache } from 'lru-cache';
import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import type { SharedState, TableSpec } from './shared-state.js';

export function expiringMap<Value extends object | string>(spec: TableSpec<unknown>): LRUCache<string, Value> {
  return new LRUCache({ max: spec.keepMost, ttl: spec.keepMs, ttlResolution: Math.min(1000, spec.keepMs >> 4) });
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
    table<Value>(spec: TableSpec<Value>) {
      const values = expiringMap<Value & object>(spec as TableSpec<unknown>);
      return {
        async update(key, step) {
          const [value, result] = step(values.get(key) ?? spec.initial);
          if (value !== spec.initial) values.set(key, value as Value & object);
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
