import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { starterFiles } from '../../loading/starter.js';
import { kindOfFile } from '../../policy/layout.js';
import { POLICY_FOLDER } from '../../policy-folder.js';
import { namesIn } from '../../storage/folder.js';
import { fileError } from '../../storage/text.js';
import { findWorkspace } from '../../storage/workspace.js';
import { writeText } from '../../storage/write.js';
import { noteIgnored } from '../ignored.js';
import { printResult, type ReportOptions, withExamples } from '../io.js';

interface InitResult {
  root: string;
  written: string[];
  kept: string[];
}

/** A user's `x.yml` or `X.YAML` is the same policy file as `x.yaml`; writing both would give a duplicate. */
function isTaken(path: string): boolean {
  const fold = (name: string): string => name.toLowerCase().replace(/\.yml$/, '.yaml');
  try {
    return namesIn(dirname(path)).some((name) => fold(name) === fold(basename(path)));
  } catch (error) {
    throw fileError(path, error);
  }
}

function render({ root, written, kept }: InitResult): string {
  const isFoundFromHere = findWorkspace().root === resolve(root);
  const flag = isFoundFromHere ? '' : ` --root ${JSON.stringify(root)}`;
  return [
    `Wrote ${written.length} files to ${root}${kept.length > 0 ? `, and kept ${kept.length} that were there` : ''}.`,
    `To fit it to this project: tiergate scan${flag} proposes rules from your files, and --write saves them.`,
    `Next: tiergate compose${flag} && tiergate verify-tiers${flag}, then commit the folder.`,
  ].join('\n');
}

/** Writes the default policy, and overwrites nothing. */
export function writeStarter(root: string, domains?: readonly string[]): InitResult {
  const result: InitResult = { root, written: [], kept: [] };
  for (const { path, text } of starterFiles(domains)) {
    const taken = isTaken(join(root, path));
    if (!taken) writeText(join(root, path), text, { fsync: false });
    (taken ? result.kept : result.written).push(path);
  }
  return result;
}

function namesOf(list: string): string[] {
  return list.normalize('NFKC').match(/[^\s,、]+/g) ?? [list];
}

function init(root: string, options: ReportOptions & { domains?: string }): void {
  const result = writeStarter(root, options.domains === undefined ? undefined : namesOf(options.domains));
  printResult(result, options, render);
  noteIgnored(root, result.written.filter(kindOfFile));
}

export function define(command: Command): void {
  command
    .argument('[dir]', 'where to put it; no file there is overwritten', POLICY_FOLDER)
    .option('--domains <names>', 'write only these domains, with commas between them, and what they need')
    .option('--json', 'print JSON')
    .action(init);
  withExamples(command, 'init', 'init --domains development');
}
