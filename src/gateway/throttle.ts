import { setTimeout as sleep } from 'node:timers/promises';
import type { ProviderSettings } from '../routing/models.schema.js';
import type { TakeToken } from '../storage/shared-state.js';

/** A provider's bucket, with a bounded queue before it. */
export class Throttle {
  #queued = 0;

  constructor(
    readonly takeNow: TakeToken,
    private readonly limit: NonNullable<ProviderSettings['rateLimit']>,
  ) {}

  /** Resolves to 0 with a token in hand, or else to the milliseconds until the next refill. */
  async take(isWanted: () => boolean): Promise<number> {
    const deadline = performance.now() + this.limit.maxWaitMs;
    let wait = await this.takeNow();
    if (wait === 0 || this.#queued >= this.limit.queue) return wait;
    this.#queued++;
    while (wait > 0 && performance.now() + wait <= deadline) {
      await sleep(wait);
      if (!isWanted()) break;
      wait = await this.takeNow();
    }
    this.#queued--;
    return wait;
  }
}
