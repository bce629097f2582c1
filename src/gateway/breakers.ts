import {
  type Admission,
  admit,
  allowProbe,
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
import { healthAfter, isProviderWide, isTransient, type ProviderFault } from '../routing/faults.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import type { SharedState, Table } from '../storage/shared-state.js';
import type { Model } from './fleet.js';

const KEEP_MS = 86_400_000;
const MOST_ACCOUNTS = 10_000;
/** How late a busy replica may learn that another one opened a breaker. */
const TRUST_MS = 20;

/** Streams that began one after another, as many as a breaker's window. */
export interface Cohort {
  streams: number;
  broken: number;
}

/** A model's breaker, and the rest that its provider forced on it, if that still lasts. */
export interface Availability {
  breaker: BreakerState;
  rest?: { cause: RestCause; until: number };
}

/** The breaker of every model, wherever it is stored. */
export class Breakers {
  readonly #table: Table<Breaker>;
  /** The rests of clients that send their own credentials. One's rate limit or empty quota says nothing of another's. */
  readonly #accounts: Table<Breaker>;
  readonly #rechecks = new Map<Model, Promise<void>>();
  readonly #cohorts = new Map<Model, Cohort>();

  constructor(
    state: SharedState,
    private readonly models: readonly Model[],
    private readonly settings: RoutingSettings,
    private readonly onChange: (model: string, state: BreakerState) => void,
  ) {
    const keepMost = models.length + 1;
    this.#table = state.table({ name: 'breaker', initial: CLOSED, keepMs: KEEP_MS, keepMost, trustMs: TRUST_MS });
    this.#accounts = state.table({ name: 'account', initial: CLOSED, keepMs: KEEP_MS, keepMost: MOST_ACCOUNTS });
  }

  async admit({ id, via }: Model, account: string, mayProbe: boolean): Promise<Admission> {
    if (via.settings.forwardAuth) {
      const own = await this.#accounts.update(`${id} ${account}`, (each) =>
        admit(each, false, Date.now(), this.settings.breaker),
      );
      if (!own.admitted) return own;
    }
    const admission = await this.#table.update(id, (each) => admit(each, mayProbe, Date.now(), this.settings.breaker));
    if (admission.admitted && admission.probe) this.onChange(id, 'half-open');
    return admission;
  }

  /** Returns the breaker's new state, if it changed. */
  async record({ id }: Model, health: Health, probe: boolean): Promise<BreakerState | undefined> {
    const changed = await this.#table.update(id, (before) => {
      const now = Date.now();
      const after = (probe ? recordProbe : recordCall)(before, health, now, this.settings.breaker);
      return [after, after.openUntil === before.openUntil ? undefined : breakerState(after, now)];
    });
    if (changed) this.onChange(id, changed);
    return changed;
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

  /** A stream that fails after its first token comes with its cohort. Returns whether the fault opened the breaker. */
  async recordFault(
    model: Model,
    account: string,
    fault: ProviderFault,
    probe: boolean,
    cohort?: Cohort,
  ): Promise<boolean> {
    const health = healthAfter(fault.kind);
    const [changed] = await Promise.all([
      cohort ? health === 'bad' && this.#recordBreak(model, cohort) : this.record(model, health, probe),
      this.#restAfter(model, account, fault),
    ]);
    return changed === 'open';
  }

  /**
   * A request that makes a model fail, sent a few times, opens its breaker just as an outage does. So a breaker that
   * has just opened closes again if the model answers the smallest request. Where that request proves nothing, because it
   * was refused or failed on one client's own credentials, the next call tests the model.
   */
  recheck(model: Model, account: string, pinged: Promise<Health>): Promise<void> {
    const done = pinged.then(async (health) => {
      const mayBeAccounts = health === 'bad' && model.via.settings.forwardAuth;
      if (mayBeAccounts) await this.#rest(model, account, undefined, this.settings.breaker.openMs);
      if (health === 'good') await this.record(model, 'good', true);
      else if (health === 'unknown' || mayBeAccounts)
        await this.#table.update(model.id, (breaker) => [allowProbe(breaker, Date.now()), undefined]);
      this.#rechecks.delete(model);
    });
    this.#rechecks.set(model, done);
    return done;
  }

  pendingRecheck(model: Model): Promise<void> | undefined {
    return this.#rechecks.get(model);
  }

  /** By `provider/model`. */
  async states(): Promise<Record<string, BreakerState>> {
    const read = async ({ id }: Model): Promise<[string, BreakerState]> => [id, (await this.availability(id)).breaker];
    return Object.fromEntries(await Promise.all(this.models.map(read)));
  }

  availability(id: string): Promise<Availability> {
    return this.#table.update(id, (breaker) => {
      const { restUntil: until, restCause: cause } = breaker;
      const now = Date.now();
      return [
        breaker,
        { breaker: breakerState(breaker, now), rest: cause && now < until ? { cause, until } : undefined },
      ];
    });
  }

  /** Many calls may have begun since. Then the break is no news of the latest calls, unless most of its cohort broke. */
  async #recordBreak(model: Model, cohort: Cohort): Promise<BreakerState | undefined> {
    const mostBroke = ++cohort.broken > cohort.streams * this.settings.breaker.failureRate;
    if (!mostBroke && cohort !== this.#cohorts.get(model)) return undefined;
    const withdrawn = this.#table.update(model.id, (breaker) => [withdrawGood(breaker), undefined]);
    const [, changed] = await Promise.all([withdrawn, this.record(model, 'bad', false)]);
    return changed;
  }

  async #restAfter(model: Model, account: string, { kind, retryAfterMs }: ProviderFault): Promise<void> {
    const { rateLimitMs, skipProviderMs } = this.settings.retries;
    if (isProviderWide(kind)) {
      const siblings = this.models.filter(({ provider }) => provider === model.provider);
      await Promise.all(siblings.map((sibling) => this.#rest(sibling, account, kind, skipProviderMs)));
    } else if (kind === 'no-access') {
      await this.#rest(model, account, kind, skipProviderMs);
    } else if (kind === 'rate-limit' || (isTransient(kind) && retryAfterMs)) {
      await this.#rest(model, account, 'rate-limit', retryAfterMs ?? rateLimitMs);
    }
  }

  #rest({ id, via }: Model, account: string, cause: RestCause | undefined, ms: number): Promise<void> {
    const [table, key] = via.settings.forwardAuth ? [this.#accounts, `${id} ${account}`] : [this.#table, id];
    const until = Date.now() + ms;
    return table.update(key, (breaker) => [rest(breaker, cause, until), undefined]);
  }
}
