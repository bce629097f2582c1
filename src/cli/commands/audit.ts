import { type Command, Option } from 'commander';
import { type Audit, auditPolicy } from '../../audit/audit.js';
import { demoteIn } from '../../audit/demotion.js';
import { prune, restore } from '../../audit/io/prune.js';
import { recordsOf } from '../../audit/io/team-records.js';
import { loadExporters } from '../../hosts/registry.js';
import { EVIDENCE_FILE } from '../../invariants/evidence.js';
import { readEvidence, writeEvidence } from '../../loading/evidence-file.js';
import { seenFrom, withUserPaths } from '../../loading/files.js';
import { policyFilesOf, soundPolicy } from '../../loading/load.js';
import type { PolicyFile, PolicySource } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { loadSettings } from '../../recovery/files/settings.js';
import { renderAudit, renderRestored } from '../../report/audit.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { unifiedDiff } from '../../unified-diff.js';
import { type PeriodOptions, readHistoryAloud, withSince } from '../audit/history.js';
import { noteIgnored } from '../ignored.js';
import { EXIT, printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface AuditOptions extends ReportOptions, PeriodOptions {
  prune?: boolean;
  restore?: boolean;
  runs?: string;
}

/** A file under the policy root, as the user would type it. */
function shown(root: string | undefined, file: string): string {
  return seenFrom(process.cwd(), root, { file }).file;
}

function saveEvidence(root: string | undefined, { evidence }: Audit): void {
  if (root === undefined) {
    printNote('This is the built-in policy, so the evidence was not saved. "tiergate init" makes an editable copy.');
    return;
  }
  writeEvidence(root, evidence);
  printNote(`Wrote ${shown(root, EVIDENCE_FILE)}. Run "tiergate verify-tiers" and commit both.`);
  noteIgnored(root, [EVIDENCE_FILE]);
}

function demotionDiff(
  root: string | undefined,
  files: readonly PolicyFile[],
  source: PolicySource,
  audit: Audit,
): string | undefined {
  const { file } = source.locate(['levels']);
  const text = files.find(({ path }) => path === file)?.text ?? '';
  const lighter = demoteIn(text, audit.demotions);
  return lighter === text ? undefined : unifiedDiff(shown(root, file), text, lighter);
}

function runRestore({ root, localDir }: Workspace, options: AuditOptions): void {
  if (root === undefined) throw new InputError({ cause: 'this is the built-in policy, from which nothing is pruned' });
  const { restored, skipped, backup } = withUserPaths(root, () => restore({ root, localDir }));
  const named = (files: readonly string[]): string[] => files.map((file) => shown(root, file));
  printResult(
    { restored: named(restored), skipped: named(skipped), backup: shown(root, backup) },
    options,
    renderRestored,
  );
  if (skipped.length > 0) process.exitCode = EXIT.findings;
}

async function run(options: AuditOptions): Promise<void> {
  const workspace = findWorkspace(options);
  if (options.restore) return runRestore(workspace, options);
  const { root, project, localDir } = workspace;
  const files = withUserPaths(root, () => policyFilesOf(workspace));
  const source = withUserPaths(root, () => soundPolicy(files));
  // The one policy file that composing does not read.
  loadSettings(workspace);
  const { runs: dir = recordsOf(project), since } = options;
  const saved = readEvidence(root);
  const { runs, damaged } = await readHistoryAloud(source.policy, { dir, localDir, since });
  const audit = auditPolicy(source, { runs, evidence: saved, since });
  const prunes = options.prune && root !== undefined && audit.unreferenced.length > 0;
  const exporters = prunes ? await loadExporters() : {};
  const pruned = prunes ? withUserPaths(root, () => prune({ root, localDir }, files, source, exporters)) : undefined;
  if (options.runs !== undefined) saveEvidence(root, audit);
  const report = {
    version: 1,
    unreferenced: audit.unreferenced.map((entry) => ({ ...entry, file: shown(root, entry.file) })),
    notes: audit.notes.map((note) => seenFrom(process.cwd(), root, note)),
    runs: runs.length,
    gates: audit.gates,
    demotion: demotionDiff(root, files, source, audit),
    pruned: pruned && { ...pruned, backup: shown(root, pruned.backup) },
    damaged,
  };
  printResult(report, options, renderAudit);
  if (audit.unreferenced.length > 0 && !pruned) process.exitCode = EXIT.findings;
}

export function define(command: Command): void {
  withSince(withRootAndJson(command))
    .option('--prune', 'delete what no domain reaches, if every composed byte stays the same')
    .addOption(new Option('--restore', 'undo the latest prune').conflicts(['prune', 'runs', 'since']))
    .option(
      '--runs <dir>',
      'judge each gate by the run records under a folder (default: .agent-teams), and save the evidence',
    )
    .action(run);
  withExamples(command, 'audit', 'audit --prune', 'audit --runs . --since 4w');
}
