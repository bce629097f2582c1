import type { Command } from 'commander';
import { loadSnapshot } from '../../loading/snapshot.js';
import { InputError } from '../../problems.js';
import { replay } from '../../replay/io/replay.js';
import type { Replay } from '../../replay/outcome.js';
import { renderExplained } from '../../report/replay/explain.js';
import { renderReplay } from '../../report/replay/summary.js';
import { findWorkspace } from '../../storage/workspace.js';
import { type PeriodOptions, withSince } from '../audit/history.js';
import { describeDamage, withProgress } from '../audit/progress.js';
import { printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface ReplayOptions extends ReportOptions, PeriodOptions {
  git?: string;
  base?: string;
  explain?: string;
  showText?: boolean;
}

function renderSessions({ sessions }: Replay): string {
  return sessions.map(renderExplained).join('\n\n');
}

async function run(paths: string[], options: ReplayOptions): Promise<void> {
  const { git: range, base: ref, since, explain: only, showText: keepText } = options;
  const workspace = findWorkspace(options);
  // The snapshot of a team's own policy would be stored in the project, and replay writes nothing.
  const { policy } = workspace.root
    ? (await import('../../loading/load.js')).loadPolicy(workspace)
    : await loadSnapshot(workspace);
  const base =
    ref === undefined ? undefined : (await import('../../loading/at-ref.js')).loadPolicyAt(ref, workspace).policy;
  const query = { workspace, policy, base, paths, range, since, only, keepText, advise: only === undefined };
  const result = await withProgress((onProgress) => replay({ ...query, onProgress }));
  if (paths.length > 0 && result.sessions.length === 0 && result.damaged.length > 0)
    throw new InputError(result.damaged);
  describeDamage(result.damaged).forEach(printNote);
  if (only !== undefined && result.sessions.length === 0) {
    throw new InputError({
      cause: `no session's id starts with "${only}"`,
      remedy: '"tiergate replay --json" lists them.',
    });
  }
  printResult(result, options, only === undefined ? renderReplay : renderSessions);
}

export function define(command: Command): void {
  withSince(withRootAndJson(command))
    .argument('[paths...]', "transcripts, or folders of them (default: this project's, where each host keeps them)")
    .option('--git <range>', 'grade each commit or merge of a range as a finished change')
    .option('--base <ref>', 'also replay under the policy at a git ref, and list what changes')
    .option('--explain <id>', 'show one session turn by turn')
    .option('--show-text', 'also print prompts and whole commands, which may hold secrets')
    .action(run);
  withExamples(command, 'replay --since 4w', 'replay --git HEAD~100..', 'replay sessions/ --base main');
}
