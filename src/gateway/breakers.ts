import {
  type Admission,
  admit,
  type Breaker,
  type BreakerState,
  breakerState,
  CLOSED,
  type Health,
  type RestCause,
  recordCall,
  recordProbe,
  rest,
  withdrawGood,
} from '../routing/breaker.js';
import { type Fault, healthAfter, isProviderWide, isTransient } from '../routing/faults.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import type { SharedState, Table } from '../storage/shared-state.js';
import type { Model } from './fleet.js';

const KEEP_MS = 86_400_000;
/** How late a busy replica may learn that another one opened a breaker. */
const TRUST_MS = 20;

/** Streams that began one after another, as many as a breaker's window. */
export interface Cohort {
  streams: number;
  broken: number;
}

/** The breaker of every model, wherever it is stored. */
export class Breakers {
  readonly #table: Table<Breaker>;
  readonly #cohorts = new Map<Model, Cohort>();

  constructor(
    state: SharedState,
    private readonly models: readonly Model[],
    private readonly settings: RoutingSettings,
    private readonly onChange: (model: string, state: BreakerState) => void,
  ) {
    const keepMost = models.length + 1;
    this.#table = state.table({ name: 'breaker', initial: CLOSED, keepMs: KEEP_MS, keepMost, trustMs: TRUST_MS });
  }

  async admit({ id }: Model, mayProbe: boolean): Promise<Admission> {
    const admission = await this.#table.update(id, (each) => admit(each, mayProbe, Date.now(), this.settings.breaker));
    if (admission.admitted && admission.probe) this.onChange(id, 'half-open');
    return admission;
  }

  async record({ id }: Model, health: Health, probe: boolean): Promise<void> {
    const changed = await this.#table.update(id, (before) => {
      const now = Date.now();
      const after = (probe ? recordProbe : recordCall)(before, health, now, this.settings.breaker);
      return [after, after.openUntil === before.openUntil ? undefined : breakerState(after, now)];
    });
    if (changed) this.onChange(id, changed);
  }

  /** A stream is good from its first token. It joins a cohort, in case it breaks later. */
  recordFirstToken(model: Model, probe: boolean): Cohort {
    const latest = this.#cohorts.get(model);
    const cohort = latest && latest.streams < this.settings.breaker.window ? latest : { streams: 0, broken: 0 };
    cohort.streams++;
    this.#cohorts.set(model, cohort);
    void this.record(model, 'good', probe);
    return cohort;
  }

  /** `cohort` is given for a stream that failed after its first token. */
  async recordFault(model: Model, { kind, retryAfterMs }: Fault, probe: boolean, cohort?: Cohort): Promise<void> {
    const { rateLimitMs, skipProviderMs } = this.settings.retries;
    const health = healthAfter(kind);
    const steps: unknown[] = cohort
      ? [health === 'bad' && this.#recordBreak(model, cohort)]
      : [this.record(model, health, probe)];
    if (isProviderWide(kind)) {
      const siblings = this.models.filter(({ provider }) => provider === model.provider);
      steps.push(...siblings.map((sibling) => this.#rest(sibling, kind, skipProviderMs)));
    } else if (kind === 'rate-limit' || (isTransient(kind) && retryAfterMs)) {
      steps.push(this.#rest(model, 'rate-limit', retryAfterMs ?? rateLimitMs));
    }
    await Promise.all(steps);
  }

  /** By `provider/model`. */
  async states(): Promise<Record<string, BreakerState>> {
    const read = ({ id }: Model): Promise<[string, BreakerState]> =>
      this.#table.update(id, (breaker) => [breaker, [id, breakerState(breaker, Date.now())]]);
    return Object.fromEntries(await Promise.all(this.models.map(read)));
  }

  /** Many calls may have begun since. Then the break is no news of the latest calls, unless most of its cohort broke. */
  async #recordBreak(model: Model, cohort: Cohort): Promise<void> {
    const mostBroke = ++cohort.broken > cohort.streams * this.settings.breaker.failureRate;
    if (!mostBroke && cohort !== this.#cohorts.get(model)) return;
    const withdrawn = this.#table.update(model.id, (breaker) => [withdrawGood(breaker), undefined]);
    await Promise.all([withdrawn, this.record(model, 'bad', false)]);
  }

  #rest({ id }: Model, cause: RestCause, ms: number): Promise<void> {
    const until = Date.now() + ms;
    return this.#table.update(id, (breaker) => [rest(breaker, cause, until), undefined]);
  }
}
