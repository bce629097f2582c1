import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import { ExpiringMap } from './expiring-map.js';
import type { SharedState, Stored, Table, TableSpec } from './shared-state.js';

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
      const values = new ExpiringMap<Value>(spec.keepMost, spec.keepMs);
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
