import { LRUCache } from 'lru-cache';
import type { Stored } from './shared-state.js';

const LONGEST_SWEEP_MS = 60_000;

/** Bounded in size and in age. Expired entries are swept out as new ones come, which needs no timer. */
export class ExpiringMap<Value extends Stored> {
  readonly #cache: LRUCache<string, Value>;
  readonly #sweepMs: number;
  #sweptAt = Date.now();

  constructor(keepMost: number, keepMs: number) {
    this.#sweepMs = Math.min(LONGEST_SWEEP_MS, keepMs >> 2);
    this.#cache = new LRUCache({ max: keepMost, ttl: keepMs, ttlResolution: Math.min(1000, keepMs >> 4) });
  }

  get(key: string): Value | undefined {
    return this.#cache.get(key);
  }

  set(key: string, value: Value): void {
    this.#cache.set(key, value);
    if (Date.now() - this.#sweptAt < this.#sweepMs) return;
    this.#sweptAt = Date.now();
    this.#cache.purgeStale();
  }

  entries(): [string, Value][] {
    return [...this.#cache.entries()];
  }
}
