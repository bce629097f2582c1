import type { Audit } from '../../audit/audit.js';
import type { GateVerdict } from '../../audit/gates.js';
import type { Run } from '../../audit/run.js';
import { type JudgedRun, judgeRuns, type TierSummary } from '../../audit/runs.js';
import { kindOfFile } from '../../policy/layout.js';
import type { Policy } from '../../policy/policy.js';
import type { Calibration } from '../../recovery/calibration.js';
import type { Evaluation } from '../../recovery/evaluation.js';
import type { Replay } from '../../replay/outcome.js';
import type { BreakerState } from '../../routing/breaker.js';
import type { ModelsFile } from '../../routing/models.schema.js';
import { sum } from '../../statistics.js';
import type { Verification } from '../../verify-tiers.js';
import { type BudgetStop, budgetStops } from './budget-stops.js';
import type { RouterHealth } from './router-health.js';

const MOST_RUNS = 200;
const MOST_CATCHES = 20;
const MOST_FINDINGS = 100;

const RUN_KEYS = [
  'id',
  'source',
  'startedAt',
  'tier',
  'fit',
  'deviations',
  'planned',
  'tasks',
  'members',
  'reviewRounds',
  'findings',
  'spend',
  'waived',
  'loweredFrom',
  'unfinished',
] as const;

export type PageRun = Pick<JudgedRun, (typeof RUN_KEYS)[number]>;

/** Everything that the page shows. It holds no prompt, goal, address or key, and does not grow with the ledger. */
export interface PageData {
  version: 1;
  project: string;
  madeAt: number;
  since?: number;
  policy: Policy;
  verification: Verification;
  /** Counts and costs only: nothing of what the sessions say. */
  replay?: Replay['totals'];
  notes: Audit['notes'];
  gates: (GateVerdict & { catchCount: number })[];
  runs: { count: number; unreviewedT3: number; shown: PageRun[]; tiers: TierSummary[] };
  /** How many records or ledger lines could not be read. */
  skipped: number;
  router: RouterHealth;
  evaluation?: Pick<Evaluation, 'rows' | 'splits' | 'budget' | 'policies' | 'curve'>;
  calibration?: { rows: number; budget?: number; stops: BudgetStop[] };
  /** Present when a running gateway serves the page. */
  live?: { breakers: Record<string, BreakerState> };
}

export interface PageInput
  extends Pick<PageData, 'project' | 'madeAt' | 'since' | 'policy' | 'verification' | 'skipped' | 'router' | 'replay'> {
  audit: Audit;
  records: readonly Run[];
  evaluation?: Evaluation;
  calibration?: Calibration & { budget?: number };
}

function mapValues<Value>(table: Record<string, Value>, change: (value: Value) => Value): Record<string, Value> {
  return Object.fromEntries(Object.entries(table).map(([id, value]) => [id, change(value)]));
}

/** What grading and planning need. Of the models file, that is only the names of the models. */
function publicPolicy(policy: Policy): Policy {
  const { gears, hosts } = policy.models;
  return {
    ...policy,
    models: { gears, hosts } as ModelsFile,
    baseline: { ...policy.baseline, history: [] },
    domains: mapValues(policy.domains, (domain) => ({ ...domain, guidance: undefined })),
    roles: mapValues(policy.roles, (role) => ({ ...role, prompt: '' })),
  };
}

/** A test case is often a real prompt, so a finding about one gives its place and not its text. */
function publicVerification({ version, ok, checks, findings }: Verification): Verification {
  return {
    version,
    ok,
    checks: checks.map((check) => ({ ...check, notes: undefined })),
    findings: findings
      .slice(0, MOST_FINDINGS)
      .map((finding) =>
        kindOfFile(finding.file) === 'cases' ? { ...finding, cause: finding.cause.replace(/".*"/s, '"…"') } : finding,
      ),
  };
}

function pageRuns(policy: Policy, records: readonly Run[]): PageData['runs'] {
  const { runs, tiers, unreviewedT3 } = judgeRuns(policy, records, { limit: MOST_RUNS });
  // The name of a task that only the gateway saw is whatever a client sent; it counts in its tier's spend.
  const judged = runs.filter(({ fit }) => fit);
  const shown = judged.map((run) => Object.fromEntries(RUN_KEYS.map((key) => [key, run[key]])) as PageRun);
  return { count: sum(tiers.flatMap(({ fits }) => Object.values(fits))), unreviewedT3, shown, tiers };
}

export function pageData({
  policy,
  verification,
  audit,
  records,
  evaluation,
  calibration,
  ...rest
}: PageInput): PageData {
  return {
    version: 1,
    ...rest,
    policy: publicPolicy(policy),
    verification: publicVerification(verification),
    notes: audit.notes.slice(0, MOST_FINDINGS),
    gates: audit.gates.map((gate) => ({
      ...gate,
      catchCount: gate.catches.length,
      catches: gate.catches.slice(-MOST_CATCHES).reverse(),
    })),
    runs: pageRuns(policy, records),
    evaluation: evaluation && {
      rows: evaluation.rows,
      splits: evaluation.splits,
      budget: evaluation.budget,
      policies: evaluation.policies,
      curve: evaluation.curve,
    },
    calibration: calibration && {
      rows: calibration.rows,
      budget: calibration.budget,
      stops: budgetStops(calibration),
    },
  };
}
