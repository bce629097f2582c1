import type { CallEntry, GatewayEntry, RefusalEntry } from '../../gateway/ledger-entries.js';
import type { BreakerState } from '../../routing/breaker.js';
import { hasFailed, MINUTE_MS, type RecentCalls, RecentTally } from './recent-calls.js';

const STEPS_IN_MINUTES = [1, 5, 15, 60, 180, 360, 1440, 10_080];
const MOST_POINTS = 60;
/** Latencies are kept in bins this far apart, so a percentile is within 1% and memory is flat. */
const BIN_RATIO = 1.02;

export interface Counts {
  calls: number;
  failed: number;
  /** Calls for which there was a model to try, and those of them that the first choice did not answer at once. */
  attempted: number;
  degraded: number;
  /** Calls that a model answered, and those of them that ended on the fast gear. */
  routed: number;
  fast: number;
  /** Routed calls that began on the fast gear, and those of them that ended on slow. */
  chosenFast: number;
  escalated: number;
}

/** Milliseconds. */
export interface Latency {
  p50: number;
  p95: number;
  p99: number;
}

export interface ModelHealth {
  model: string;
  breaker: BreakerState;
  opened: number;
  answers: number;
  faults: number;
  firstToken?: Latency;
  whole?: Latency;
}

export interface RouterHealth {
  total: Counts;
  recent: RecentCalls;
  stepMs: number;
  /** Steps with no call are left out. */
  series: (Counts & { at: number })[];
  models: ModelHealth[];
}

class Histogram {
  private readonly bins: number[] = [];
  private size = 0;

  add(ms: number): void {
    const bin = Math.round(Math.log(Math.max(ms, 1)) / Math.log(BIN_RATIO));
    while (this.bins.length <= bin) this.bins.push(0);
    this.bins[bin] = (this.bins[bin] ?? 0) + 1;
    this.size++;
  }

  latency(): Latency | undefined {
    const at = (share: number): number => {
      let left = this.size * share;
      const bin = this.bins.findIndex((count) => {
        left -= count;
        return left <= 0;
      });
      return Math.round(BIN_RATIO ** bin);
    };
    return this.size > 0 ? { p50: at(0.5), p95: at(0.95), p99: at(0.99) } : undefined;
  }
}

type ModelTally = Omit<ModelHealth, 'firstToken' | 'whole'> & Record<'firstToken' | 'whole', Histogram>;

function noCounts(): Counts {
  return { calls: 0, failed: 0, attempted: 0, degraded: 0, routed: 0, fast: 0, chosenFast: 0, escalated: 0 };
}

function addCounts(total: Counts, more: Counts): Counts {
  for (const key of Object.keys(more) as (keyof Counts)[]) total[key] += more[key];
  return total;
}

/** Folds the gateway's ledger into a summary whose size does not depend on the number of calls. */
export class HealthTally {
  private readonly minutes = new Map<number, Counts>();
  private readonly models = new Map<string, ModelTally>();
  private readonly recent = new RecentTally();

  add(entry: GatewayEntry): void {
    if (entry.kind === 'breaker') {
      const tally = this.tallyOf(entry.model);
      tally.breaker = entry.state;
      if (entry.state === 'open') tally.opened++;
      return;
    }
    this.recent.add(entry);
    this.countCall(entry);
    if (entry.kind === 'call') this.timeCall(entry);
  }

  result(): RouterHealth {
    const minutes = [...this.minutes].sort(([a], [b]) => a - b);
    const needed = ((minutes.at(-1)?.[0] ?? 0) - (minutes[0]?.[0] ?? 0)) / MOST_POINTS;
    const step = STEPS_IN_MINUTES.find((each) => each >= needed) ?? Math.ceil(needed / 1440) * 1440;
    const steps = new Map<number, Counts>();
    for (const [minute, counts] of minutes) {
      const at = (minute - (minute % step)) * MINUTE_MS;
      steps.set(at, addCounts(steps.get(at) ?? noCounts(), counts));
    }
    return {
      total: [...steps.values()].reduce(addCounts, noCounts()),
      recent: this.recent.result(),
      stepMs: step * MINUTE_MS,
      series: [...steps].map(([at, counts]) => ({ at, ...counts })),
      models: [...this.models.values()]
        .map((tally) => ({ ...tally, firstToken: tally.firstToken.latency(), whole: tally.whole.latency() }))
        .sort((a, b) => b.answers - a.answers),
    };
  }

  private countCall(entry: CallEntry | RefusalEntry): void {
    const minute = Math.floor(entry.at / MINUTE_MS);
    let counts = this.minutes.get(minute);
    if (!counts) {
      counts = noCounts();
      this.minutes.set(minute, counts);
    }
    counts.calls++;
    const failed = hasFailed(entry);
    if (failed) counts.failed++;
    if (entry.kind === 'refusal' || (entry.model === undefined && !entry.degraded)) return;
    counts.attempted++;
    if (entry.degraded || failed) counts.degraded++;
    if (entry.outcome !== 'ok') return;
    const { chosen, gear } = entry;
    counts.routed++;
    if (gear === 'fast') counts.fast++;
    if (chosen === 'fast') counts.chosenFast++;
    if (chosen === 'fast' && gear === 'slow') counts.escalated++;
  }

  private timeCall({ model, outcome, faults, firstTokenMs, modelMs }: CallEntry): void {
    if (faults) for (const fault of faults) this.tallyOf(fault.model).faults++;
    if (model === undefined || outcome !== 'ok') return;
    const tally = this.tallyOf(model);
    tally.answers++;
    if (firstTokenMs !== undefined) tally.firstToken.add(firstTokenMs);
    // After a fault, the call's time includes other attempts.
    if (!faults) tally.whole.add(modelMs);
  }

  private tallyOf(model: string): ModelTally {
    let tally = this.models.get(model);
    if (!tally) {
      tally = {
        model,
        breaker: 'closed',
        opened: 0,
        answers: 0,
        faults: 0,
        firstToken: new Histogram(),
        whole: new Histogram(),
      };
      this.models.set(model, tally);
    }
    return tally;
  }
}
