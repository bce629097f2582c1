import { basename, dirname, join } from 'node:path';
import type { Command } from 'commander';
import { plural } from '../../format.js';
import { withUserPaths } from '../../loading/files.js';
import { policyFilesOf, soundPolicy } from '../../loading/load.js';
import { loadSnapshot } from '../../loading/snapshot.js';
import { POLICY_FOLDER } from '../../policy-folder.js';
import { renderScan } from '../../report/scan.js';
import { openProject } from '../../scan/project.js';
import type { Proposal } from '../../scan/proposal.js';
import { MOST_ENTRIES, SCAN_FILE, withRaises } from '../../scan/save.js';
import { scanProject } from '../../scan/scan.js';
import { relativePath } from '../../storage/paths.js';
import { withPolicyLock } from '../../storage/policy-lock.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { writeText } from '../../storage/write.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { writeStarter } from './init.js';

interface Saved {
  file: string;
  added: Proposal[];
}

function saveRaises(root: string, proposals: readonly Proposal[]): Saved {
  const { path, text, added } = withUserPaths(root, () => {
    const files = policyFilesOf({ root });
    const earlier = files.find((file) => file.path.toLowerCase().replace(/\.yml$/, '.yaml') === SCAN_FILE);
    const edited = { path: earlier?.path ?? SCAN_FILE, ...withRaises(earlier?.text, proposals) };
    // A policy that no longer loads would stop every agent, so it is checked before it is written.
    soundPolicy([...files.filter((file) => file !== earlier), edited]);
    return edited;
  });
  if (added.length > 0) writeText(join(root, path), text);
  return { file: relativePath(process.cwd(), join(root, path)), added };
}

async function save({ root, project, localDir }: Workspace, proposals: readonly Proposal[]): Promise<Saved> {
  const home = root ?? join(project, POLICY_FOLDER);
  if (root === undefined) writeStarter(home);
  return withPolicyLock(localDir, () => saveRaises(home, proposals));
}

function describeSaved({ file, added }: Saved, proposals: readonly Proposal[]): string {
  const left = proposals.filter(({ effect }) => effect === 'raise').length - added.length;
  const done = added.length === 0 ? 'Nothing new to save.' : `Saved ${plural(added.length, 'raise')} in ${file}.`;
  const rest = left > 0 ? ` Left out ${left} that you removed before or that exceed the limit of ${MOST_ENTRIES}.` : '';
  return done + rest + (added.length > 0 ? '\nNext: review it, then tiergate compose && tiergate verify-tiers.' : '');
}

async function scan(options: ReportOptions & { write?: boolean }): Promise<void> {
  const workspace = findWorkspace(options);
  const { root, project } = workspace;
  const { policy } = await loadSnapshot(workspace);
  const governed = root && basename(root) === POLICY_FOLDER ? dirname(root) : project;
  const found = scanProject(policy.grading, openProject(project, governed));
  const saved = options.write ? await save(workspace, found.proposals) : undefined;
  printResult(
    { ...found, saved },
    options,
    () => `${renderScan(found)}\n${saved ? describeSaved(saved, found.proposals) : ''}`,
  );
}

export function define(command: Command): void {
  withRootAndJson(command).option('--write', `save the raises in ${SCAN_FILE}`).action(scan);
  withExamples(command, 'scan', 'scan --write');
}
