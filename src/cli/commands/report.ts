import { basename } from 'node:path';
import type { Command } from 'commander';
import { auditPolicy } from '../../audit/audit.js';
import { recordsOf } from '../../audit/io/team-records.js';
import type { Evidence } from '../../catches/evidence.schema.js';
import { EVIDENCE_FILE, gateEvidence } from '../../invariants/evidence.js';
import { PRECONDITIONS } from '../../invariants/soundness.js';
import { readEvidence } from '../../loading/evidence-file.js';
import { withUserPaths } from '../../loading/files.js';
import { loadUncheckedPolicy } from '../../loading/load.js';
import type { PolicySource } from '../../policy/policy.js';
import { InputError, type Problem } from '../../problems.js';
import type { ReplayQuery } from '../../replay/io/query.js';
import { type PageData, pageData } from '../../report/html/data.js';
import { readRecoveryData } from '../../report/html/recovery-data.js';
import { HealthTally } from '../../report/html/router-health.js';
import { relativePath } from '../../storage/paths.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { writeText } from '../../storage/write.js';
import type { Verification } from '../../verify-tiers.js';
import { type PeriodOptions, readHistoryAloud, withSince } from '../audit/history.js';
import { describeDamage, withProgress } from '../audit/progress.js';
import { printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { verifyWorkspace } from '../verify-workspace.js';

const DEFAULT_FILE = 'tiergate-report.html';

interface PageOptions extends ReportOptions, PeriodOptions {
  out?: string;
  runs?: string;
  sessions?: string[] | false;
}

/** A policy that fails its checks is what the page should show, so it only has to compose. */
function loadComposable(workspace: Workspace): PolicySource {
  const source = loadUncheckedPolicy(workspace);
  const faults = PRECONDITIONS.flatMap((check) => check.run(source).faults);
  return withUserPaths(workspace.root, () => {
    if (faults.length > 0) throw new InputError(faults);
    return source;
  });
}

/** A damaged file costs the page only what the file holds. */
function evidenceOrProblems(root: string | undefined): { evidence?: Evidence; problems: readonly Problem[] } {
  try {
    return { evidence: readEvidence(root), problems: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    printNote(error.message);
    return { problems: error.problems };
  }
}

/** `verify-tiers` does not pass with such a file, so the page must not say that it does. */
function withUnreadEvidence(verification: Verification, [problem]: readonly Problem[]): Verification {
  if (!problem) return verification;
  const { id, claim } = gateEvidence;
  const remedy = 'Restore it from git. Until then, this page lacks the catches that it holds.';
  return {
    ...verification,
    ok: false,
    checks: [...verification.checks, { id, claim, status: 'failed', examined: 0 }],
    findings: [...verification.findings, { ...problem, check: id, file: EVIDENCE_FILE, remedy }],
  };
}

async function replayTotals(
  query: Pick<ReplayQuery, 'workspace' | 'policy' | 'paths' | 'since'>,
): Promise<PageData['replay']> {
  const { replay } = await import('../../replay/io/replay.js');
  const { totals, damaged } = await withProgress((onProgress) => replay({ ...query, onProgress }));
  describeDamage(damaged).forEach(printNote);
  return totals;
}

async function gather(options: PageOptions): Promise<PageData> {
  const workspace = findWorkspace(options);
  const { root, project, localDir } = workspace;
  const { runs: dir = recordsOf(project), since, sessions: paths = [] } = options;
  const source = loadComposable(workspace);
  const { evidence, problems } = evidenceOrProblems(root);
  const health = new HealthTally();
  const { runs, damaged } = await readHistoryAloud(source.policy, {
    dir,
    localDir,
    since,
    spend: true,
    onGatewayEntry: (entry) => entry.at >= (since ?? 0) && health.add(entry),
  });
  const recovery = readRecoveryData(workspace);
  describeDamage(Object.values(recovery.unreadable)).forEach(printNote);
  return pageData({
    project: basename(project),
    madeAt: Date.now(),
    since,
    policy: source.policy,
    policyFolder: root && relativePath(project, root),
    verification: withUnreadEvidence(await verifyWorkspace({ ...source, evidence }, workspace), problems),
    replay: paths ? await replayTotals({ workspace, policy: source.policy, paths, since }) : undefined,
    audit: auditPolicy(source, { runs, evidence, since }),
    records: runs,
    skipped: damaged.length,
    router: health.result(),
    ...recovery,
  });
}

async function run(options: PageOptions): Promise<void> {
  const { json, out = json ? undefined : DEFAULT_FILE } = options;
  if (json && out === '-') throw new InputError({ cause: '--json and "--out -" cannot both use stdout' });
  const data = await gather(options);
  if (json) printResult(data, options, String);
  if (out === undefined) return;
  const page = (await import('../../report/html/document.js')).renderPage({ data });
  if (out === '-') {
    process.stdout.write(page);
  } else {
    writeText(out, page, { own: options.out === undefined });
    printNote(`Wrote ${out}`);
  }
}

export function define(command: Command): void {
  withSince(withRootAndJson(command))
    .option('--out <file>', `where to write the page; - is stdout (default: ${DEFAULT_FILE}, or nowhere with --json)`)
    .option('--runs <dir>', 'a folder to search for run records (default: .agent-teams)')
    .option('--sessions <paths...>', "the transcripts to replay (default: this project's, where each host keeps them)")
    .option('--no-sessions', 'read no transcripts')
    .action(run);
  withExamples(command, 'report', 'report --since 4w --out report.html');
}
