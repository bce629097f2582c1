import { isByProduct } from '../actions/places.js';
import { type CommandInspection, inspectCommand } from '../grading/commands.js';
import { cellOf } from './cells.js';
import { judgeChange } from './changes.js';
import { commitsUnnamedEdits, UNEXPANDED, windowOf } from './command-window.js';
import { ownSubcommands, raiseRequest, scriptWrites } from './commands.js';
import { fearsHeavyWork } from './confirmation.js';
import type { CommandEvent, Place } from './events.js';
import { denial, type Judgement } from './judgement.js';
import { onRaise } from './raising.js';
import { isFileTool, isRoutine } from './routine.js';
import type { WorkFile } from './task.js';
import type { TaskUpdate } from './update.js';
import { fixedRating, mostTelling, settledRating, UNKNOWN_FILES, withWrites } from './work.js';
import { describeWrite } from './writes.js';

/** The files that a command line names and writes. */
function filesWritten(update: TaskUpdate, event: CommandEvent, { commands, writes }: CommandInspection): WorkFile[] {
  const { policy, locate, disk } = update.situation;
  const operandsOf = (pattern: RegExp): string[] =>
    commands.filter((words) => pattern.test(words.slice(0, 2).join(' '))).flat();
  // Making a folder, or putting a file back as git has it, is no new work.
  const exempt = operandsOf(/^(?:mkdir |git (?:checkout|restore))/);
  const removed = operandsOf(/^rm /).filter((typed) => !UNEXPANDED.test(typed));
  const editedInPlace = operandsOf(/^g?sed -i/);
  const isWork = (typed: string, { path, file }: Place): boolean => {
    const wasNeverThere = removed.includes(typed) && file !== undefined && disk?.exists(file) === false;
    const isOutput = isByProduct(policy.grading, path) && !editedInPlace.includes(typed);
    return !exempt.includes(typed) && !wasNeverThere && !isOutput;
  };
  const places = [...writes, ...scriptWrites(event.command, commands)].flatMap((typed) =>
    locate(typed).filter((place) => place.own || isWork(typed, place)),
  );
  // A here-document is about as long as what it writes.
  const edits = [{ path: '', added: Math.ceil(event.command.split('\n').length / Math.max(places.length, 1)) }];
  return mostTelling(policy.grading, places).map((place) => describeWrite(update, event, place, edits));
}

/** The gates are checked before a call, so a call that edits and then ships would slip past them. */
function editsAndShips(
  update: TaskUpdate,
  { command }: CommandEvent,
  line: CommandInspection,
  named: WorkFile[],
): boolean {
  const { task, situation, cell } = update;
  if (!situation.actionsOf({ command }).some(({ rule }) => rule === 'ship')) return false;
  const files = commitsUnnamedEdits(update, line) ? [...named, UNKNOWN_FILES] : named;
  // The line does not show how large its edit is, so an edit of code owes at least the task's own gates.
  if (cell.gates.length > 0 && files.some(({ inert }) => !inert)) return true;
  const { tier } = settledRating(situation, task, withWrites(task.files, files));
  return files.length > 0 && cellOf(situation, { domain: task.domain, tier }).gates.length > 0;
}

export function onCommand(update: TaskUpdate, event: CommandEvent): Judgement {
  const { task, situation } = update;
  const { policy } = situation;
  const line = inspectCommand(policy.grading, event.command);
  const { commands, writes, readOnly } = line;
  const subcommands = ownSubcommands(commands);
  if (subcommands.some((name) => name === 'confirm' || name === 'hook')) {
    const advice = 'Ask the user to confirm in a terminal of their own.';
    const reason = `only a person runs "tiergate confirm", and only the host "tiergate hook". ${advice}`;
    return { objection: denial('self-approval', reason) };
  }
  const reason = raiseRequest(commands);
  if (reason) onRaise(update, { reason }, 'command');
  if (readOnly) return {};

  const files = filesWritten(update, event, line);
  // Where a file tool names its files, they decide whether a person is needed.
  const namesItsFiles = (words: string[]): boolean => writes.length > 0 && isFileTool(words);
  const acts =
    commands.length === 0 || !commands.every((words) => isRoutine(policy.grading, words) || namesItsFiles(words));
  if (situation.broken && acts) update.raise(fixedRating('the policy is broken'), 'command');
  const change = {
    files: files.filter(({ path, own }) => own || !UNEXPANDED.test(path)),
    by: event.by?.id,
    window: windowOf(update, line),
    acts,
  };
  const judge = (): Judgement =>
    judgeChange(update, event, change, files, acts && (!!situation.broken || fearsHeavyWork(task)));
  if (!editsAndShips(update, event, line, change.files)) return judge();
  const advice = 'Make the edit in a call of its own, so that it can pass its gates first.';
  const objection = denial('gate-owed', `this call edits files and then ships them. ${advice}`);
  return { objection, effect: () => judge().effect?.() };
}
