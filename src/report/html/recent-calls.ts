import type { CallEntry, RefusalEntry } from '../../gateway/ledger-entries.js';

export const MINUTE_MS = 60_000;
export const RECENT_MINUTES = 15;

/** One cause, on one model or in the gateway itself, and the calls that met it. */
export interface Trouble {
  model?: string;
  /** A kind of fault, the reason why the model was passed over, or the code of the gateway's own error. */
  cause: string;
  /** The calls that failed, and those that got an answer in the end. */
  failed: number;
  rescued: number;
  lastAt: number;
}

/** The minutes that end with the latest call. */
export interface RecentCalls {
  lastAt: number;
  calls: number;
  failed: number;
  /** Those that failed most calls come first. */
  troubles: Trouble[];
}

type Request = CallEntry | RefusalEntry;
type Period = Omit<RecentCalls, 'troubles'> & { troubles: Map<string, Trouble> };

/** Whether the client was left with no whole answer, through no choice of its own. */
export function hasFailed(entry: Request): boolean {
  return entry.kind === 'refusal' || (entry.outcome !== 'ok' && entry.outcome !== 'cancelled');
}

/** Each once, however often the call was retried. */
function causesOf(entry: Request): Pick<Trouble, 'model' | 'cause'>[] {
  if (entry.kind === 'refusal') return [{ cause: entry.code }];
  if (!entry.degraded && !hasFailed(entry)) return [];
  const { faults = [], skipped = [], refused, outcome } = entry;
  const met = [...faults.map(({ model, fault }) => ({ model, cause: fault })), ...skipped];
  if (met.length === 0) return hasFailed(entry) ? [{ cause: refused ?? outcome }] : [];
  return met.filter(
    (one, index) => index === met.findIndex(({ model, cause }) => model === one.model && cause === one.cause),
  );
}

function addTrouble({ troubles }: Period, more: Trouble): void {
  const key = `${more.cause} ${more.model}`;
  const { failed = 0, rescued = 0, lastAt = 0 } = troubles.get(key) ?? {};
  troubles.set(key, {
    ...more,
    failed: failed + more.failed,
    rescued: rescued + more.rescued,
    lastAt: Math.max(lastAt, more.lastAt),
  });
}

function addPeriod(total: Period, more: Period): Period {
  total.lastAt = Math.max(total.lastAt, more.lastAt);
  total.calls += more.calls;
  total.failed += more.failed;
  for (const trouble of more.troubles.values()) addTrouble(total, trouble);
  return total;
}

function noCalls(): Period {
  return { lastAt: 0, calls: 0, failed: 0, troubles: new Map() };
}

/** Keeps the latest minutes apart, so that a long healthy record hides no outage. Entries may come in any order. */
export class RecentTally {
  private readonly minutes = new Map<number, Period>();
  private latest = 0;

  add(entry: Request): void {
    const { at } = entry;
    const minute = Math.floor(at / MINUTE_MS);
    if (minute <= this.latest - RECENT_MINUTES) return;
    if (minute > this.latest) {
      this.latest = minute;
      for (const old of this.minutes.keys()) if (old <= minute - RECENT_MINUTES) this.minutes.delete(old);
    }
    const period = this.minutes.get(minute) ?? noCalls();
    this.minutes.set(minute, period);
    const failed = Number(hasFailed(entry));
    period.lastAt = Math.max(period.lastAt, at);
    period.calls++;
    period.failed += failed;
    for (const cause of causesOf(entry)) addTrouble(period, { ...cause, failed, rescued: 1 - failed, lastAt: at });
  }

  result(): RecentCalls {
    const { troubles, ...counts } = [...this.minutes.values()].reduce(addPeriod, noCalls());
    return { ...counts, troubles: [...troubles.values()].sort((a, b) => b.failed - a.failed || b.rescued - a.rescued) };
  }
}
