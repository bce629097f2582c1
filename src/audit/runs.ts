import type { Policy } from '../policy/policy.js';
import { TIERS, type Tier } from '../tiers.js';
import { type Allowance, allowanceOf, type Deviation, deviationsOf, FITS, type Fit, fitOf } from './fit.js';
import { OVERHEAD_LIMITS, type Overhead, overheadOf } from './overhead.js';
import { type Findings, type Run, tally, totalFindings } from './run.js';
import { addSpend, NO_SPEND, type Spend } from './spend.js';
import type { TeamRun } from './team-run.js';

/** A team's run also has the counts of its record. */
export interface JudgedRun extends Omit<Run, 'session' | 'checks' | 'notDue'>, Partial<Omit<TeamRun, keyof Run>> {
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

export interface TierSummary {
  tier: Tier;
  runs: number;
  fits: Record<Fit, number>;
  /** Over team records, the only ones that hold messages. */
  overhead?: Overhead;
  spend: Spend;
}

export interface RunsReport {
  /** The most urgent first. */
  runs: JudgedRun[];
  tiers: TierSummary[];
  overheadLimits: string;
}

export function isUnreviewedT3({ tier, deviations }: JudgedRun): boolean {
  return tier === 'T3' && deviations.some((each) => each.kind === 'missing' && each.gate === 'review');
}

function urgency(run: JudgedRun): number {
  if (isUnreviewedT3(run)) return -1;
  return run.fit ? FITS.indexOf(run.fit) : FITS.length;
}

function hasMessages({ source }: Pick<Run, 'source'>): boolean {
  return source === 'agent-teams';
}

function summarise(policy: Policy, tier: Tier, runs: readonly JudgedRun[]): TierSummary {
  const teams = runs.filter(hasMessages);
  return {
    tier,
    runs: runs.length,
    fits: tally(
      FITS,
      runs.map(({ fit }) => fit),
    ),
    overhead: teams.length > 0 ? overheadOf(policy, tier, teams) : undefined,
    spend: runs.reduce((total, { spend }) => addSpend(total, spend), NO_SPEND),
  };
}

/** Compares each run with the plan for its tier. `fallbackDomain` is for runs whose record names none. */
export function judgeRuns(
  policy: Policy,
  records: readonly Run[],
  fallbackDomain = policy.levels.defaultDomain,
): RunsReport {
  const allowances = new Map<string, Allowance>();
  const judge = (run: Run): JudgedRun => {
    const { session: _session, checks, notDue: _notDue, ...counts } = run;
    const domain = run.domain !== undefined && Object.hasOwn(policy.domains, run.domain) ? run.domain : fallbackDomain;
    const planned = allowances.get(run.tier + domain) ?? allowanceOf(policy, domain, run.tier);
    allowances.set(run.tier + domain, planned);
    const deviations = deviationsOf(run, planned);
    return {
      ...counts,
      domain,
      reviewRounds: run.rounds.review,
      findings: totalFindings(checks),
      fit: run.source === 'gateway' ? undefined : fitOf(deviations),
      deviations,
      planned,
      overhead: hasMessages(run) ? overheadOf(policy, run.tier, [run]) : undefined,
    };
  };
  const runs = records.map(judge).sort((a, b) => urgency(a) - urgency(b) || b.startedAt - a.startedAt);
  const tiers = TIERS.map((tier) =>
    summarise(
      policy,
      tier,
      runs.filter((run) => run.tier === tier),
    ),
  );
  return { runs, tiers: tiers.filter((summary) => summary.runs > 0), overheadLimits: OVERHEAD_LIMITS };
}
