import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { type Composition, compose } from '../../compose.js';
import { COMPOSED_FILE, type Drift, emitFiles, findDrift } from '../../emitting/emit.js';
import { exportersOf, readEmitted } from '../../emitting/state-files.js';
import type { EmittedFile } from '../../hosts/emitted.js';
import { withPlaces } from '../../hosts/policy-fault.js';
import { hostIds } from '../../hosts/registry.js';
import { withUserPaths } from '../../loading/files.js';
import { loadPolicy } from '../../loading/load.js';
import { renderComposition } from '../../report/composition.js';
import { relativePath } from '../../storage/paths.js';
import { findWorkspace } from '../../storage/workspace.js';
import { updateState } from '../../storage/write.js';
import { noteIgnored } from '../ignored.js';
import { EXIT, printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface ComposeOptions extends ReportOptions {
  check?: boolean;
  target?: string;
}

function printOnly(composition: Composition, files: readonly EmittedFile[], options: ComposeOptions): void {
  const hostFiles = files.filter(({ path }) => path !== COMPOSED_FILE);
  const renderFiles = (): string =>
    hostFiles.map(({ path, text }) => (hostFiles.length > 1 ? `==> ${path} <==\n${text}` : text)).join('\n');
  if (options.target) printResult({ ...composition, files: hostFiles }, options, renderFiles);
  else printResult(composition, options, renderComposition);
  printNote('This is the built-in policy, so nothing was written. "tiergate init" makes an editable copy.');
}

async function printDrift(composition: Composition, drift: readonly Drift[], options: ComposeOptions): Promise<void> {
  const { unifiedDiff } = await import('../../unified-diff.js');
  const { colourDiff } = await import('../../report/diff.js');
  const diffs = drift.map(({ path, stored, fresh }) => ({ path, diff: unifiedDiff(path, stored, fresh) }));
  const render = (): string => colourDiff(diffs.map(({ diff }) => diff).join('')) || 'The emitted files are fresh.';
  printResult({ ...composition, drift: diffs }, options, render);
  if (drift.length === 0) return;
  printNote(`Out of date: ${drift.map(({ path }) => path).join(', ')}. Run "tiergate compose" and commit the result.`);
  process.exitCode = EXIT.findings;
}

async function run(options: ComposeOptions): Promise<void> {
  const { root } = findWorkspace(options);
  const source = loadPolicy({ root });
  const { policy } = source;
  const composition = compose(policy);
  const stored = root === undefined ? [] : readEmitted(root);
  const exporters = await exportersOf(stored, options.target);
  const files = withUserPaths(root, () => withPlaces(source, () => emitFiles(policy, composition, exporters)));
  if (root === undefined) return printOnly(composition, files, options);

  const drift = findDrift(files, stored);
  const shown = drift.map((file) => ({ ...file, path: relativePath('', join(root, file.path)) }));
  if (options.check) return printDrift(composition, shown, options);
  for (const { path, fresh } of drift) updateState(root, path, fresh);
  printResult(composition, options, renderComposition);
  for (const { path, fresh } of shown) printNote(`${fresh === undefined ? 'Removed' : 'Wrote'} ${path}`);
  if (drift.length > 0) noteIgnored(root, [...source.files, ...files.map(({ path }) => path)]);
}

export function define(command: Command): void {
  withRootAndJson(command)
    .option('--check', 'write nothing; show what is out of date as a diff, and exit 1 if anything is')
    .addOption(
      new Option('--target <host>', "also emit a host's files, and keep them fresh").choices(hostIds('exporter')),
    )
    .action(run);
  withExamples(command, 'compose --target dsh', 'compose --check');
}
