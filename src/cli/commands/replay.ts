import { resolve } from 'node:path';
import type { Command } from 'commander';
import { locatePath } from '../../guard/session/places.js';
import { loadPolicy } from '../../loading/load.js';
import { InputError } from '../../problems.js';
import type { ReplayedSession } from '../../replay/outcome.js';
import { type PlayOptions, replaySession } from '../../replay/player.js';
import { totalsOf } from '../../replay/totals.js';
import { renderExplained, renderReplay } from '../../report/replay.js';
import { findWorkspace } from '../../storage/workspace.js';
import { readSessions } from '../../transcripts/read.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface ReplayOptions extends ReportOptions {
  explain?: string;
  showText?: boolean;
}

async function run(paths: string[], options: ReplayOptions): Promise<void> {
  const workspace = findWorkspace(options);
  const { policy } = loadPolicy(workspace);
  const sessions: ReplayedSession[] = [];
  for (const path of paths) {
    for await (const session of readSessions(path)) {
      if (options.explain && session.id !== options.explain) continue;
      const { project } = session;
      const locate: PlayOptions['locate'] = (cwd, typed) =>
        locatePath({ ...workspace, project }, resolve(project, cwd ?? '.'), typed);
      sessions.push(replaySession({ policy, locate, keepText: options.showText }, session));
    }
  }
  if (options.explain && sessions.length === 0) throw new InputError({ cause: `no session is "${options.explain}"` });
  const result = { version: 1, sessions, commits: [], totals: totalsOf(sessions.flatMap(({ turns }) => turns)) };
  printResult(result, options, options.explain ? () => sessions.map(renderExplained).join('\n\n') : renderReplay);
}

export function define(command: Command): void {
  withRootAndJson(command)
    .argument('<paths...>', 'files of recorded sessions')
    .option('--explain <id>', 'show one session turn by turn')
    .option('--show-text', 'also print prompts and whole commands, which may hold secrets')
    .action(run);
  withExamples(command, 'replay sessions.jsonl');
}
