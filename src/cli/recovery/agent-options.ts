import type { Command } from 'commander';
import { hostIds } from '../../hosts/registry.js';
import type { BatchReport } from '../../run/batch.js';
import { EXIT } from '../io.js';
import { numberBetween } from './options.js';

export const TASKS_HELP = 'tasks as JSON Lines: {text, check?, id?, domain?}';
export const LIMIT_HELP = 'pause when this much is spent in all, in USD';

/** The options that `run` and `recovery collect` share. */
export function withAgent(command: Command): Command {
  return command
    .option('--check <command>', 'the shell command that says whether a task is done')
    .option(
      '--agent <name>',
      `${hostIds('preset').join(', ')}; or any command, which gets the prompt on stdin or as {prompt}`,
    )
    .option('--command <command>', 'what starts a named agent, in place of its usual program')
    .option('--setup <command>', 'the shell command that makes a fresh worktree ready')
    .option(
      '--copy <path>',
      'an ignored file or folder that a worktree needs, besides node_modules; repeatable',
      (path, paths: string[] = []) => [...paths, path],
    )
    .option('--domain <id>', "the domain of the tasks (default: the policy's)")
    .option(
      '--timeout <seconds>',
      'how long one agent may take (default: 1800)',
      numberBetween(0.1, 86_400, { whole: false }),
    );
}

/** `fine` lists the ways in which a task may end well. */
export function exitCodeOf({ tasks }: BatchReport<{ status: string }>, fine: readonly string[]): number {
  if (tasks.some(({ status }) => status === 'waiting')) return EXIT.needsPerson;
  return tasks.every(({ status }) => fine.includes(status)) ? EXIT.fine : EXIT.findings;
}
