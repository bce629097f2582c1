import type { Command } from 'commander';
import { joinedSession } from '../../guard/session/membership.js';
import { type Session, submit } from '../../guard/session/session.js';
import { listSessions } from '../../guard/session/store.js';
import { InputError } from '../../problems.js';
import { findWorkspace } from '../../storage/workspace.js';
import { parseTier } from '../../tiers.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

const ACTIVE_MS = 24 * 60 * 60 * 1000;
/** The guard acts on an agent's "tiergate raise" before the command itself runs. */
const JUST_RAISED_MS = 60 * 1000;

async function raise(given: string, { reason, ...options }: ReportOptions & { reason: string }): Promise<void> {
  if (parseTier(given) !== 'T3') {
    const remedy = 'To set another level, put a tag such as [T2] in the request.';
    throw new InputError({ cause: `a task can be raised only to T3, not to "${given}"`, remedy });
  }
  if (!reason.trim()) throw new InputError({ cause: 'a reason is needed, for the person who confirms' });
  const workspace = findWorkspace(options);
  const outsider: Session = { workspace, host: 'cli', session: '' };
  const joined = joinedSession(outsider, process.env);
  const recent = listSessions(joined.workspace.localDir, Date.now() - ACTIVE_MS);
  const stored = joined.member
    ? recent.find(({ host, session }) => host === joined.host && session === joined.session)
    : (recent.find(({ task }) => task.raised && task.raised.at > Date.now() - JUST_RAISED_MS) ?? recent[0]);
  if (!stored) {
    throw new InputError({ cause: 'no task is open in this project', remedy: 'Put [T3] in the request instead.' });
  }
  const { task = stored.task } = await submit({ ...stored, workspace: joined.workspace }, { kind: 'raise', reason });
  const next = task.raised
    ? 'A person confirms it before the next change.'
    : 'A person has lowered it, and that stands.';
  printResult({ id: task.id, tier: task.tier }, options, () => `Task ${task.id} is ${task.tier}. ${next}`);
}

export function define(command: Command): void {
  withRootAndJson(command)
    .argument('<tier>', 'T3')
    .requiredOption('--reason <text>', 'what makes the work heavy')
    .action(raise);
  withExamples(command, 'raise T3 --reason "the fix changes who may read invoices"');
}
