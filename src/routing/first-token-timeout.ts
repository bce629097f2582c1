const SAMPLES = 200;
const HEADROOM = 1.5;
/** However slow a model has been, it is given no more than this many times its configured wait. */
const MOST_STRETCH = 10;

/** Learns how long one model takes to give its first token. */
export class FirstTokenTimeout {
  readonly #samples: number[] = [];
  #seen = 0;
  #p99 = 0;
  /** A timeout yields no sample. Without this, a model that always needs a little longer would never be heard. */
  #timedOutAt = 0;

  waitMs(leastMs: number): number {
    return Math.min(Math.max(leastMs, HEADROOM * Math.max(this.#p99, this.#timedOutAt)), leastMs * MOST_STRETCH);
  }

  answered(ms: number): void {
    this.#samples[this.#seen++ % SAMPLES] = ms;
    this.#timedOutAt = 0;
    // Sorting is put off while it could only shorten the wait.
    if (ms <= this.#p99 && this.#seen % SAMPLES !== 0) return;
    const sorted = Float64Array.from(this.#samples).sort();
    this.#p99 = sorted[Math.ceil(0.99 * sorted.length) - 1] ?? 0;
  }

  timedOut(afterMs: number): void {
    this.#timedOutAt = Math.max(this.#timedOutAt, afterMs);
  }
}
