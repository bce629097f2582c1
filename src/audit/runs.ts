import type { Policy } from '../policy/policy.js';
import { recordOf, TIERS, type Tier } from '../tiers.js';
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
  unreviewedT3: number;
  tiers: TierSummary[];
  overheadLimits: string;
}

export interface JudgeOptions {
  /** For runs whose record names none. Default: the policy's default domain. */
  domain?: string;
  /** The most runs to list. The totals cover all. */
  limit?: number;
}

/** Lighter than a JudgedRun, as a long ledger holds far more runs than anyone lists. */
interface Comparison extends Pick<JudgedRun, 'domain' | 'fit' | 'deviations' | 'planned'> {
  run: Run;
  urgency: number;
}

const UNREVIEWED_T3 = -1;

function compare(run: Run, domain: string, planned: Allowance): Comparison {
  if (run.source === 'gateway') return { run, domain, planned, deviations: [], fit: undefined, urgency: FITS.length };
  const deviations = deviationsOf(run, planned);
  const fit = fitOf(deviations);
  const unreviewed = run.tier === 'T3' && deviations.some((each) => each.kind === 'missing' && each.gate === 'review');
  return { run, domain, planned, deviations, fit, urgency: unreviewed ? UNREVIEWED_T3 : FITS.indexOf(fit) };
}

function hasMessages({ source }: Run): boolean {
  return source === 'agent-teams';
}

function describe(policy: Policy, { run, domain, fit, deviations, planned }: Comparison): JudgedRun {
  const { session: _session, checks, notDue: _notDue, ...counts } = run;
  const overhead = hasMessages(run) ? overheadOf(policy, run.tier, [run]) : undefined;
  return {
    ...counts,
    domain,
    reviewRounds: run.rounds.review,
    findings: totalFindings(checks),
    fit,
    deviations,
    planned,
    overhead,
  };
}

function summarise(policy: Policy, tier: Tier, compared: readonly Comparison[]): TierSummary {
  const teams = compared.map(({ run }) => run).filter(hasMessages);
  return {
    tier,
    runs: compared.length,
    fits: tally(
      FITS,
      compared.map(({ fit }) => fit),
    ),
    overhead: teams.length > 0 ? overheadOf(policy, tier, teams) : undefined,
    spend: compared.reduce((total, { run }) => addSpend(total, run.spend), NO_SPEND),
  };
}

/** Compares each run with the plan for its tier. */
export function judgeRuns(policy: Policy, records: readonly Run[], options: JudgeOptions = {}): RunsReport {
  const { domain: fallback = policy.levels.defaultDomain, limit } = options;
  const allowances = new Map<string, Record<Tier, Allowance>>();
  const compared = records.map((run) => {
    const domain = run.domain !== undefined && Object.hasOwn(policy.domains, run.domain) ? run.domain : fallback;
    const byTier = allowances.get(domain) ?? recordOf(TIERS, (tier) => allowanceOf(policy, domain, tier));
    allowances.set(domain, byTier);
    return compare(run, domain, byTier[run.tier]);
  });
  compared.sort((a, b) => a.urgency - b.urgency || b.run.startedAt - a.run.startedAt);
  const tiers = TIERS.map((tier) =>
    summarise(
      policy,
      tier,
      compared.filter(({ run }) => run.tier === tier),
    ),
  );
  return {
    runs: compared.slice(0, limit).map((each) => describe(policy, each)),
    unreviewedT3: compared.filter(({ urgency }) => urgency === UNREVIEWED_T3).length,
    tiers: tiers.filter((summary) => summary.runs > 0),
    overheadLimits: OVERHEAD_LIMITS,
  };
}
