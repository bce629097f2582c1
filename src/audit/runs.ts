import { type Findings, totalFindings } from '../catches/findings.js';
import type { Policy } from '../policy/policy.js';
import { recordOf, TIERS, type Tier } from '../tiers.js';
import { type Allowance, allowanceOf, type Deviation, deviationsOf, FITS, type Fit, fitOf } from './fit.js';
import { OVERHEAD_LIMITS, type Overhead, overheadOf } from './overhead.js';
import { groupBy, type Override, type Run } from './run.js';
import { type SpendTotal, spendByDay, spendByHost, totalOf } from './spending.js';
import type { TeamRun } from './team-run.js';

/** A team's run also has the counts of its record. */
export interface JudgedRun
  extends Omit<Run, 'session' | 'checks' | 'notDue' | 'days'>,
    Partial<Omit<TeamRun, keyof Run>> {
  domain: string;
  reviewRounds: number;
  /** Raised by gates, each once along its repair chain. */
  findings: Findings;
  /** Absent for a task that only the gateway saw, since it sees no team and no gate. */
  fit?: Fit;
  deviations: Deviation[];
  planned: Allowance;
  overhead?: Overhead;
}

export interface TierSummary extends SpendTotal {
  tier: Tier;
  runs: number;
  fits: Record<Fit, number>;
  /** Over team records, the only ones that hold messages. */
  overhead?: Overhead;
}

export interface RunsReport {
  /** The most urgent first. */
  runs: JudgedRun[];
  /** Runs beyond the limit. The totals cover them. */
  unlisted: number;
  unreviewedT3: number;
  tiers: TierSummary[];
  /** A task of `run` counts under `cli`, and one that no guard saw under `gateway`. */
  hosts: (SpendTotal & { host: string })[];
  /** `day` is a UTC date, such as 2027-01-31. */
  days: (SpendTotal & { day: string })[];
  total: SpendTotal;
  /** Of all runs, listed or not, newest first. */
  overrides: (Override & { run: string; host: string })[];
  overheadLimits: string;
}

export interface JudgeOptions {
  /** For runs whose record names none. Default: the policy's default domain. */
  domain?: string;
  /** The most runs to list. The totals cover all. */
  limit?: number;
}

type Comparison = Pick<JudgedRun, 'domain' | 'fit' | 'deviations' | 'planned'>;

/** The order of the list. A task that only the gateway saw has no fit. */
const URGENCIES = ['unreviewed T3', ...FITS, undefined] as const;

function comparer(policy: Policy, fallback: string): (run: Run) => Comparison {
  const allowances = new Map<string, Record<Tier, Allowance>>();
  return (run) => {
    const domain = run.domain !== undefined && Object.hasOwn(policy.domains, run.domain) ? run.domain : fallback;
    const byTier = allowances.get(domain) ?? recordOf(TIERS, (tier) => allowanceOf(policy, domain, tier));
    allowances.set(domain, byTier);
    const planned = byTier[run.tier];
    if (run.source === 'gateway') return { domain, planned, deviations: [], fit: undefined };
    const deviations = deviationsOf(run, planned);
    return { domain, planned, deviations, fit: fitOf(run, deviations) };
  };
}

function urgencyOf({ tier }: Run, { fit, deviations }: Comparison): (typeof URGENCIES)[number] {
  const unreviewed = deviations.some((each) => each.kind === 'missing' && each.gate === 'review');
  return tier === 'T3' && unreviewed ? 'unreviewed T3' : fit;
}

function hasMessages({ source }: Run): boolean {
  return source === 'agent-teams';
}

function describe(policy: Policy, run: Run, comparison: Comparison): JudgedRun {
  const { session: _session, checks, notDue: _notDue, days: _days, ...counts } = run;
  const overhead = hasMessages(run) ? overheadOf(policy, run.tier, [run]) : undefined;
  return { ...counts, ...comparison, reviewRounds: run.rounds.review, findings: totalFindings(checks), overhead };
}

function summarise(policy: Policy, tier: Tier, runs: readonly Run[], fits: TierSummary['fits']): TierSummary {
  const teams = runs.filter(hasMessages);
  return {
    tier,
    runs: runs.length,
    fits,
    overhead: teams.length > 0 ? overheadOf(policy, tier, teams) : undefined,
    ...totalOf(runs),
  };
}

/** Compares each run with the plan for its tier. Only the listed runs keep their comparison, as a ledger holds far more. */
export function judgeRuns(policy: Policy, records: readonly Run[], options: JudgeOptions = {}): RunsReport {
  const compare = comparer(policy, options.domain ?? policy.levels.defaultDomain);
  const fits = recordOf(TIERS, () => recordOf(FITS, () => 0));
  const byUrgency = groupBy(records, (run) => {
    const comparison = compare(run);
    if (comparison.fit) fits[run.tier][comparison.fit]++;
    return urgencyOf(run, comparison);
  });
  const listed = URGENCIES.flatMap((urgency) =>
    (byUrgency.get(urgency) ?? []).sort((a, b) => b.startedAt - a.startedAt).slice(0, options.limit),
  ).slice(0, options.limit);
  const byTier = groupBy(records, ({ tier }) => tier);
  return {
    runs: listed.map((run) => describe(policy, run, compare(run))),
    unlisted: records.length - listed.length,
    unreviewedT3: byUrgency.get('unreviewed T3')?.length ?? 0,
    tiers: TIERS.filter((tier) => byTier.has(tier)).map((tier) =>
      summarise(policy, tier, byTier.get(tier) ?? [], fits[tier]),
    ),
    hosts: spendByHost(records),
    days: spendByDay(records),
    total: totalOf(records),
    overrides: records
      .flatMap(({ id, source, overrides = [] }) => overrides.map((each) => ({ run: id, host: source, ...each })))
      .sort((a, b) => b.at - a.at),
    overheadLimits: OVERHEAD_LIMITS,
  };
}
