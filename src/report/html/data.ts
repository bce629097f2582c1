import type { Audit } from '../../audit/audit.js';
import type { GateVerdict } from '../../audit/gates.js';
import { groupBy, type Run } from '../../audit/run.js';
import { type JudgedRun, judgeRuns, type RunsReport, type TierSummary } from '../../audit/runs.js';
import { printableUpTo } from '../../catches/describe.js';
import type { GatewayStatus } from '../../gateway/status.js';
import { kindOfFile } from '../../policy/layout.js';
import type { Policy } from '../../policy/policy.js';
import type { Replay } from '../../replay/outcome.js';
import type { ModelsFile } from '../../routing/models.schema.js';
import { sum } from '../../statistics.js';
import type { Verification } from '../../verify-tiers.js';
import type { RecoveryData } from './recovery-data.js';
import type { RouterHealth } from './router-health.js';

const MOST_RUNS = 200;
const MOST_CATCHES = 20;
const MOST_FINDINGS = 100;
const MOST_DAYS = 92;
const LONGEST_REASON = 500;

const RUN_KEYS = [
  'id',
  'source',
  'path',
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

/** Everything that the page shows. It holds no prompt, goal, address or key, and it does not grow with the ledger. */
export interface PageData extends RecoveryData {
  version: 1;
  project: string;
  madeAt: number;
  since?: number;
  policy: Policy;
  /** Where the policy lies, seen from the project. Absent for the built-in policy. */
  policyFolder?: string;
  verification: Verification;
  /** Counts and costs only: nothing of what the sessions say. */
  replay?: Replay['totals'];
  notes: Audit['notes'];
  gates: (GateVerdict & { catchCount: number })[];
  runs: { count: number; unreviewedT3: number; shown: PageRun[]; tiers: TierSummary[] };
  spend: Pick<RunsReport, 'total' | 'hosts' | 'days'> & { dayCount: number };
  overrides: { count: number; shown: RunsReport['overrides'] };
  /** How many records or ledger lines could not be read. */
  skipped: number;
  router: RouterHealth;
}

/** What the page's script is given. A gateway that could never read the policy has only `live` to give. */
export interface PageContent {
  data?: PageData;
  live?: Pick<GatewayStatus, 'models'> & {
    /** Why the data could not be gathered this time. */
    problem?: string;
  };
}

export interface PageInput extends Omit<PageData, 'version' | 'notes' | 'gates' | 'runs' | 'spend' | 'overrides'> {
  audit: Audit;
  records: readonly Run[];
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

/** Names a policy file as it is seen from the project. */
function inFolder<Located extends { file?: string }>(folder: string | undefined, located: Located): Located {
  return folder && located.file ? { ...located, file: `${folder}/${located.file}` } : located;
}

/** A test case is often a real prompt, so a finding about one gives its place and not its text. */
function publicVerification({ version, ok, checks, findings }: Verification, folder?: string): Verification {
  return {
    version,
    ok,
    checks: checks.map((check) => ({ ...check, notes: undefined })),
    findings: [...groupBy(findings, ({ check }) => check).values()]
      .flatMap((ofCheck) => ofCheck.slice(0, MOST_FINDINGS))
      .map((finding) =>
        kindOfFile(finding.file) === 'cases' ? { ...finding, cause: finding.cause.replace(/".*"/s, '"…"') } : finding,
      )
      .map((finding) => inFolder(folder, finding)),
  };
}

function pageRuns(policy: Policy, records: readonly Run[]): Pick<PageData, 'runs' | 'spend' | 'overrides'> {
  const { runs, tiers, unreviewedT3, total, hosts, days, overrides } = judgeRuns(policy, records, { limit: MOST_RUNS });
  // The name of a task that only the gateway saw is whatever a client sent; it counts in its tier's spend.
  const judged = runs.filter(({ fit }) => fit);
  const shown = judged.map((run) => Object.fromEntries(RUN_KEYS.map((key) => [key, run[key]])) as PageRun);
  return {
    runs: { count: sum(tiers.flatMap(({ fits }) => Object.values(fits))), unreviewedT3, shown, tiers },
    spend: { total, hosts, days: days.slice(-MOST_DAYS), dayCount: days.length },
    overrides: {
      count: overrides.length,
      shown: overrides
        .slice(0, MOST_RUNS)
        .map((each) => ({ ...each, reason: each.reason && printableUpTo(LONGEST_REASON, each.reason) })),
    },
  };
}

export function pageData({ policy, verification, audit, records, ...rest }: PageInput): PageData {
  return {
    version: 1,
    ...rest,
    policy: publicPolicy(policy),
    verification: publicVerification(verification, rest.policyFolder),
    notes: audit.notes.slice(0, MOST_FINDINGS).map((note) => inFolder(rest.policyFolder, note)),
    gates: audit.gates.map((gate) => ({
      ...gate,
      catchCount: gate.catches.length,
      catches: gate.catches.slice(-MOST_CATCHES).reverse(),
    })),
    ...pageRuns(policy, records),
  };
}
