import { ExpiringMap } from './expiring-map.js';
import type { Table, TableSpec, TableStep, Urgency } from './shared-state.js';

/** This replica's copy of one value. */
interface Copy<Value> {
  value: Value;
  /** The JSON that Redis held when it was last asked; empty for none. */
  stored: string;
  storedIsVital: boolean;
  checkedAt: number;
}

interface Waiting<Value> {
  step: TableStep<Value, unknown>;
  resolve(result: unknown): void;
}

/** A compare-and-set: `next` is stored only if Redis still holds `expected`. */
export interface Swap {
  key: string;
  expected: string;
  next: string;
  keepMs: number;
  announce: boolean;
  /** `true`: stored. A string: what Redis holds instead. Undefined: Redis did not answer. */
  settle(outcome: true | string | undefined): void;
}

export interface TableHost {
  isOnline(): boolean;
  /** Asks for `takeSwaps` to be called. */
  wake(urgency: Urgency): void;
}

/**
 * Steps run here, on the local copy, and the result is stored with a compare-and-set. If another replica wrote first,
 * they run again on its value. The steps that wait on one key share a swap, so a busy key costs no more than a quiet one.
 */
export class RedisTable<Value> implements Table<Value> {
  readonly #copies: ExpiringMap<Copy<Value>>;
  #waiting = new Map<string, Waiting<Value>[]>();
  /** Keys with a swap in flight. */
  readonly #busy = new Set<string>();

  constructor(
    private readonly spec: TableSpec<Value>,
    readonly prefix: string,
    private readonly host: TableHost,
  ) {
    this.#copies = new ExpiringMap(spec.keepMost, spec.keepMs);
  }

  async update<Result>(key: string, step: TableStep<Value, Result>, urgency: Urgency = 'now'): Promise<Result> {
    const online = this.host.isOnline();
    if (!this.#busy.has(key) && !this.#waiting.has(key) && (!online || this.spec.trustMs)) {
      const copy = this.#copyOf(key);
      const [value, result] = step(copy.value);
      if (!online) this.#copies.set(key, { ...copy, value });
      if (!online || (value === copy.value && Date.now() - copy.checkedAt < (this.spec.trustMs ?? 0))) return result;
    }
    return new Promise((resolve) => {
      const steps = this.#waiting.get(key) ?? [];
      steps.push({ step, resolve });
      this.#waiting.set(key, steps);
      this.host.wake(urgency);
    });
  }

  takeSwaps(): Swap[] {
    const waiting = this.#waiting;
    this.#waiting = new Map();
    return Array.from(waiting, ([key, steps]) => this.#swapFor(key, steps));
  }

  /** Takes in a vital value that a replica announced at `at`. It may be old, so it only adds to the local copy. */
  hear(key: string, json: string, at: number): void {
    if (Date.now() - at > this.spec.keepMs) return;
    const copy = this.#copyOf(key);
    this.#copies.set(key, { ...copy, value: this.#merge(JSON.parse(json), copy.value) });
  }

  /** Redis may have lost its data, or missed what happened while it was away. */
  resend(): void {
    for (const [key, { value, stored }] of this.#copies.entries()) {
      const changed = value !== this.spec.initial && JSON.stringify(value) !== stored;
      if (changed || this.#isVital(value)) void this.update(key, (same) => [same, undefined]);
    }
  }

  #copyOf(key: string): Copy<Value> {
    return this.#copies.get(key) ?? { value: this.spec.initial, stored: '', storedIsVital: false, checkedAt: 0 };
  }

  #isVital(value: Value): boolean {
    return this.spec.isVital?.(value) ?? false;
  }

  #merge(older: Value, newer: Value): Value {
    return this.spec.merge ? this.spec.merge(older, newer) : newer;
  }

  #swapFor(key: string, steps: Waiting<Value>[]): Swap {
    const before = this.#copyOf(key);
    let { value } = before;
    const results = steps.map(({ step }) => {
      const [next, result] = step(value);
      value = next;
      return result;
    });
    const next = value === this.spec.initial ? '' : JSON.stringify(value);
    this.#busy.add(key);
    const settle: Swap['settle'] = (outcome) => {
      this.#busy.delete(key);
      if (typeof outcome === 'string') {
        this.#adopt(key, outcome);
        this.#waiting.set(key, steps.concat(this.#waiting.get(key) ?? []));
        return this.host.wake('now');
      }
      // The merge keeps what was announced while the swap was in flight.
      const merged = this.#merge(this.#copyOf(key).value, value);
      const stored = outcome && { value, stored: next, storedIsVital: this.#isVital(value), checkedAt: Date.now() };
      this.#copies.set(key, { ...(stored || before), value: merged });
      for (const [index, { resolve }] of steps.entries()) resolve(results[index]);
    };
    const announce = this.#isVital(value) && !before.storedIsVital;
    return { key: this.prefix + key, expected: before.stored, next, keepMs: this.spec.keepMs, announce, settle };
  }

  /** When Redis holds nothing, as after its restart, the local copy stands. */
  #adopt(key: string, stored: string): void {
    const { value: local } = this.#copyOf(key);
    const theirs: Value | undefined = stored ? JSON.parse(stored) : undefined;
    const value = theirs === undefined ? local : this.#merge(local, theirs);
    this.#copies.set(key, {
      value,
      stored,
      storedIsVital: theirs !== undefined && this.#isVital(theirs),
      checkedAt: 0,
    });
  }
}
