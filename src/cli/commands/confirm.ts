import { type Command, Option } from 'commander';
import { faultIn } from '../../guard/confirmation.js';
import { debtAsTask, hasUnreviewedChange } from '../../guard/debt.js';
import type { Answer } from '../../guard/events.js';
import { askPerson, type Dialog } from '../../guard/session/ask.js';
import { loadSetting, type Setting, submit } from '../../guard/session/session.js';
import { listSessions, type StoredSession } from '../../guard/session/store.js';
import { terminalDialog } from '../../guard/session/terminal.js';
import { InputError } from '../../problems.js';
import { renderTable } from '../../report/table.js';
import { findWorkspace } from '../../storage/workspace.js';
import { parseTier } from '../../tiers.js';
import { EXIT, printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface ConfirmOptions extends ReportOptions {
  list?: boolean;
  refuse?: boolean;
  lower?: string;
  waive?: boolean;
  reason?: string;
}

const LISTED_MS = 24 * 60 * 60 * 1000;
const DONE = { confirm: 'Confirmed', refuse: 'Refused', lower: 'Lowered', waive: 'Waived the review of' };

/** A task, or one question about an action in it. */
interface Waiting {
  stored: StoredSession;
  id: string;
  /** Present for a question. */
  code?: string;
  state: string;
  why: string;
}

function waitingIn(stored: StoredSession, setting: Setting): Waiting[] {
  const earlier = debtAsTask(stored.task);
  const { id, why, held, answers } = stored.task;
  const questions = (answers?.open ?? []).filter(({ expires }) => expires > setting.now);
  return [
    ...questions.map(({ code, text, state = 'waiting' }) => ({ stored, id: code, code, state, why: text })),
    { stored, id, state: held ?? 'unreviewed', why },
    ...(earlier ? waitingIn({ ...stored, task: earlier }, setting) : []),
  ];
}

function findWaiting(localDir: string, setting: Setting, id: string | undefined): Waiting[] {
  const all = listSessions(localDir, id ? 0 : setting.now - LISTED_MS).flatMap((stored) => waitingIn(stored, setting));
  if (id) return all.filter((each) => each.id === id.normalize('NFKC').trim().toLowerCase());
  return all.filter(
    ({ code, stored: { task, watch } }) => !watch && (code || task.held || hasUnreviewedChange(setting, task)),
  );
}

function printList(open: Waiting[], options: ConfirmOptions): void {
  const tasks = open.map(({ stored: { host, task }, id, state, why }) => ({ id, host, tier: task.tier, state, why }));
  const rows = tasks.map(({ id, host, state, why }) => [id, host, state, why.replaceAll('\n', ' ')]);
  printResult({ tasks }, options, () => renderTable(rows) || 'No task waits for a person.');
}

/** The answer that the options give, which the person still has to stand by. */
function proposed({ refuse, lower, waive, reason = '' }: ConfirmOptions): Answer | undefined {
  if (refuse) return { choice: 'refuse', reason: reason || undefined };
  if (waive) return { choice: 'waive', reason };
  if (lower === undefined) return undefined;
  const tier = parseTier(lower);
  if (!tier || tier === 'T0') throw new InputError({ cause: `--lower takes T1 or T2, not "${lower}"` });
  return { choice: 'lower', tier, reason };
}

async function choose(dialog: Dialog, open: Waiting[]): Promise<Waiting | undefined> {
  if (open.length === 1) return open[0];
  const labels = open.map(({ stored, id, why }) => `${id} (${stored.host}) ${why}`);
  return open[labels.indexOf((await dialog.select('Which task?', labels)) ?? '')];
}

async function answerFor(
  dialog: Dialog,
  setting: Setting,
  { stored: { task }, id, code, why }: Waiting,
  given: Answer | undefined,
): Promise<Answer | undefined> {
  if (!given) return askPerson(dialog, setting, task, code);
  if (code && given.choice !== 'refuse') throw new InputError({ cause: 'an action can only be confirmed or refused' });
  const answer =
    given.choice === 'lower' || given.choice === 'waive'
      ? { ...given, reason: given.reason || ((await dialog.input('The reason, for the record')) ?? '') }
      : given;
  const cause = !code && faultIn(answer, task, setting);
  if (cause) throw new InputError({ cause });
  return (await dialog.select(`Tiergate ${code ? 'action' : 'task'} ${id}: ${why}`, [answer.choice]))
    ? answer
    : undefined;
}

async function confirm(id: string | undefined, options: ConfirmOptions): Promise<void> {
  const given = proposed(options);
  const workspace = findWorkspace(options);
  const setting = await loadSetting(workspace);
  const open = findWaiting(workspace.localDir, setting, id);
  if (id && open.length === 0)
    throw new InputError({
      cause: `no task "${id}" is open in this project`,
      remedy: '"tiergate confirm --list" shows those that wait.',
    });
  if (options.list) return printList(open, options);
  const dialog = terminalDialog();
  if (!dialog || open.length === 0) printList(open, options);
  if (dialog && open.length === 0) return;
  const chosen = dialog && (await choose(dialog, open));
  const answer = dialog && chosen && (await answerFor(dialog, setting, chosen, given));
  if (!chosen || !answer) {
    printNote(
      dialog ? 'No answer was recorded.' : 'Only a person at a terminal can answer; nothing is read from a pipe.',
    );
    process.exitCode = EXIT.needsPerson;
    return;
  }
  const { stored, code } = chosen;
  const { task } = await submit(
    { ...stored, workspace },
    { kind: 'answer', answer, via: 'terminal', shown: stored.task, code },
  );
  const next = answer.choice === 'refuse' ? '' : ' Tell the agent to continue, or run the same request again.';
  printResult(
    { id: chosen.id, tier: task?.tier, answer: answer.choice },
    options,
    () => `${DONE[answer.choice]} ${code ? `action ${code}` : `task ${task?.id} (${task?.tier})`}.${next}`,
  );
}

export function define(command: Command): void {
  withRootAndJson(command)
    .argument('[code]', 'the code of a task or an action (default: choose among those that wait)')
    .option('--list', 'only list what waits')
    .addOption(new Option('--refuse', 'refuse it').conflicts(['lower', 'waive']))
    .addOption(new Option('--lower <tier>', 'lower its tier').conflicts('waive'))
    .option('--waive', 'let a T2 task finish without its review')
    .option('--reason <text>', 'why, for the ledger')
    .action(confirm);
  withExamples(command, 'confirm', 'confirm 3fa9c1d207 --lower T1 --reason "only a comment changes"');
}
