import { setTimeout as sleep } from 'node:timers/promises';
import type { RestCause } from '../routing/breaker.js';
import { type AttemptFailure, backoffMs, nextModels, type Route, wornLast } from '../routing/healing.js';
import type { Model } from './fleet.js';
import type { FailedAttempt } from './refusals.js';
import type { Services } from './services.js';

export interface Ticket {
  model: Model;
  /** The one call that a half-open breaker lets through. */
  probe: boolean;
}

export interface Skip {
  cause: RestCause | 'breaker' | 'queue';
  until: number;
}

/** Finds the model for each attempt of one call. Being turned away by a breaker or a limit costs the call no retry. */
export class Picker {
  /** Why each model was last passed over. */
  readonly skipped = new Map<Model, Skip>();
  #waitedMs = 0;

  constructor(
    private readonly services: Services,
    private readonly route: Route<Model> & { account: string },
    private readonly isWanted: () => boolean,
  ) {}

  /** `failedOn` is given once the call's task has used half its budget. */
  async next(all: readonly FailedAttempt[], failedOn?: Record<string, number>): Promise<Ticket | undefined> {
    const latest = all.at(-1);
    const again = latest?.amended && (await this.#admit(latest.model, true, []));
    if (again) return again;
    const failures = all.filter(({ amended }) => !amended);
    const lists = nextModels(this.route, failures, this.services.settings.retries);
    for (const models of failedOn ? wornLast(lists, failures, failedOn) : lists) {
      do {
        const ticket = await this.#within(models, failures);
        if (ticket || !this.isWanted()) return ticket;
      } while ((await this.#waitOutRecheck(models)) || (await this.#waitOutRateLimit(models)));
    }
    return undefined;
  }

  /** A risky call probes only when its gear has nothing else; otherwise a gear with only T3 traffic would never recover. */
  async #within(models: readonly Model[], failures: readonly AttemptFailure[]): Promise<Ticket | undefined> {
    for (const mayProbe of this.route.tier <= 'T1' ? [true] : [false, true]) {
      for (const model of models) {
        const ticket = await this.#admit(model, mayProbe, failures);
        if (ticket) return ticket;
      }
    }
    return undefined;
  }

  async #admit(model: Model, mayProbe: boolean, failures: readonly AttemptFailure[]): Promise<Ticket | undefined> {
    const { breakers, throttles, settings } = this.services;
    if (this.#queueIsFull(model)) return undefined;
    let admission = await breakers.admit(model, this.route.account, mayProbe);
    const backoff = admission.admitted ? backoffMs(failures, model, Math.random(), settings.retries) : 0;
    if (backoff > 0) await sleep(backoff);
    // The breaker may have opened in the meantime.
    if (backoff > 0 && admission.admitted && !admission.probe)
      admission = await breakers.admit(model, this.route.account, mayProbe);
    if (!admission.admitted) return void this.skipped.set(model, admission);

    const throttle = throttles.get(model.provider);
    const refillMs = throttle ? await throttle.take(this.isWanted) : 0;
    if (refillMs === 0) return { model, probe: admission.probe };
    await breakers.record(model, 'unknown', admission.probe);
    return void this.skipped.set(model, { cause: 'queue', until: Date.now() + refillMs });
  }

  /** The models of one provider share a queue, and a call stands in it once. */
  #queueIsFull({ provider }: Model): boolean {
    for (const [model, { cause }] of this.skipped) if (cause === 'queue' && model.provider === provider) return true;
    return false;
  }

  /** The breaker may be about to close again, if it was one caller's request that opened it. */
  async #waitOutRecheck(models: readonly Model[]): Promise<boolean> {
    const pending = models.flatMap((model) => this.services.breakers.pendingRecheck(model) ?? []);
    const leftMs = this.services.settings.retries.maxWaitMs - this.#waitedMs;
    if (pending.length === 0 || leftMs <= 0) return false;
    const began = performance.now();
    await Promise.race([...pending, sleep(leftMs, undefined, { ref: false })]);
    this.#waitedMs += performance.now() - began;
    return true;
  }

  /** A short wait is cheaper than another gear. */
  async #waitOutRateLimit(models: readonly Model[]): Promise<boolean> {
    const skips = models.filter((model) => !this.#queueIsFull(model)).map((model) => this.skipped.get(model));
    const ends = skips.flatMap((skip) => (skip?.cause === 'rate-limit' ? skip.until : []));
    const wait = Math.max(1, Math.min(...ends) - Date.now());
    if (this.#waitedMs + wait > this.services.settings.retries.maxWaitMs) return false;
    this.#waitedMs += wait;
    await sleep(wait);
    return true;
  }
}
