import { addSpend, NO_SPEND, type Spend, tokensOf } from '../routing/spend.js';
import { groupBy, type Run } from './run.js';

const DAY_MS = 86_400_000;

/** What one or more runs spent. */
export interface SpendTotal {
  spend: Spend;
  /** The part of `spend` that went on gates. */
  gateSpend: Spend;
}

export type RunSpending = Pick<Run, 'startedAt' | 'spend' | 'gateSpend' | 'days'>;

function dayNumber(at: number): number {
  return Math.floor(at / DAY_MS);
}

function daysOf({ startedAt, spend = NO_SPEND, gateSpend = NO_SPEND, days }: RunSpending): Map<number, SpendTotal> {
  return days ?? new Map(spend.calls > 0 ? [[dayNumber(startedAt), { spend, gateSpend }]] : []);
}

function addTotals(a: Partial<SpendTotal> = {}, b: Partial<SpendTotal> = {}): SpendTotal {
  return { spend: addSpend(a.spend, b.spend), gateSpend: addSpend(a.gateSpend, b.gateSpend) };
}

function addDays(days: Map<number, SpendTotal>, more: RunSpending): Map<number, SpendTotal> {
  for (const [day, total] of daysOf(more)) days.set(day, addTotals(days.get(day), total));
  return days;
}

/** Most runs spend on one day, and a ledger holds a great many, so only the others keep a table of days. */
export function addSpending(run: RunSpending, more: RunSpending): void {
  const spansDays = run.days || more.days || dayNumber(run.startedAt) !== dayNumber(more.startedAt);
  if (spansDays) run.days = addDays(daysOf(run), more);
  run.spend = addSpend(run.spend, more.spend);
  if (more.gateSpend) run.gateSpend = addSpend(run.gateSpend, more.gateSpend);
}

export function totalOf(runs: readonly RunSpending[]): SpendTotal {
  return runs.reduce<SpendTotal>((total, run) => (run.spend ? addTotals(total, run) : total), addTotals());
}

/** The gates' share of the cost, or of the tokens where nothing has a price. */
export function gateShare({ spend, gateSpend }: SpendTotal): number | undefined {
  const share = spend.usd > 0 ? gateSpend.usd / spend.usd : tokensOf(gateSpend.usage) / tokensOf(spend.usage);
  return Number.isNaN(share) ? undefined : share;
}

/** The dearest first. */
export function spendByHost(runs: readonly Run[]): (SpendTotal & { host: string })[] {
  return Array.from(
    groupBy(runs, ({ source }) => source),
    ([host, ofHost]) => ({ host, ...totalOf(ofHost) }),
  )
    .filter(({ spend }) => spend.calls > 0)
    .sort((a, b) => b.spend.usd - a.spend.usd);
}

/** By the UTC day on which each call ended, oldest first. */
export function spendByDay(runs: readonly Run[]): (SpendTotal & { day: string })[] {
  return [...runs.reduce(addDays, new Map<number, SpendTotal>())]
    .sort(([a], [b]) => a - b)
    .map(([day, total]) => ({ day: new Date(day * DAY_MS).toISOString().slice(0, 10), ...total }));
}
