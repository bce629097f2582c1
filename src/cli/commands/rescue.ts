import type { Command } from 'commander';
import { InputError } from '../../problems.js';
import { renderCopies, renderRestoration } from '../../report/rescue.js';
import { listCopies } from '../../storage/rescue/copies.js';
import { restoreCopy } from '../../storage/rescue/restore.js';
import { findWorkspace } from '../../storage/workspace.js';
import { EXIT, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

function rescue(typed: string | undefined, options: ReportOptions): void {
  const workspace = findWorkspace(options);
  const all = listCopies(workspace);
  if (typed === undefined) {
    const copies = all.map(({ id, at, label, summary, bytes }) => ({
      id,
      at: new Date(at).toISOString(),
      label,
      summary,
      bytes,
    }));
    printResult({ copies }, options, () => renderCopies(all));
    return;
  }
  const copy = all.find(({ id }) => id === typed.normalize('NFKC').trim().toLowerCase());
  if (!copy)
    throw new InputError({ cause: `this project has no copy "${typed}"`, remedy: '"tiergate rescue" lists them.' });
  const restoration = restoreCopy(workspace, copy);
  printResult(restoration, options, renderRestoration);
  if (restoration.newer.length > 0) process.exitCode = EXIT.findings;
}

export function define(command: Command): void {
  withRootAndJson(command).argument('[id]', 'the copy to restore (default: list the copies)').action(rescue);
  withExamples(command, 'rescue', 'rescue 3fa9c1d2');
}
