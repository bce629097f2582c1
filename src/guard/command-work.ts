import { isByProduct } from '../actions/places.js';
import { type CommandInspection, inspectCommand } from '../grading/commands.js';
import { cellOf } from './cells.js';
import { judgeChange } from './changes.js';
import { ownSubcommands, raiseRequest, scriptWrites } from './commands.js';
import { fearsHeavyWork } from './confirmation.js';
import type { CommandEvent, Place } from './events.js';
import { denial, type Judgement } from './judgement.js';
import { onRaise } from './raising.js';
import { editsUnnamedFiles, isFileTool, isRoutine, leavesSourceAlone } from './routine.js';
import type { WorkFile } from './task.js';
import type { TaskUpdate } from './update.js';
import { fixedRating, mostTelling, settledRating, withWrites } from './work.js';
import { describeWrite } from './writes.js';

/** A name that the shell will expand, so that only a look at the disk tells which files it means. */
const UNEXPANDED = /[$*?`{]/;

/** The files that a command line names and writes. */
function filesWritten(update: TaskUpdate, event: CommandEvent, { commands, writes }: CommandInspection): WorkFile[] {
  const { policy, locate, disk } = update.situation;
  const operandsOf = (pattern: RegExp): string[] =>
    commands.filter((words) => pattern.test(words.slice(0, 2).join(' '))).flat();
  // Making a folder, or putting a file back as git has it, is no new work.
  const exempt = operandsOf(/^(?:mkdir |git (?:checkout|restore))/);
  const removed = operandsOf(/^rm /).filter((typed) => !UNEXPANDED.test(typed));
  const isWork = (typed: string, { path, file }: Place): boolean => {
    const wasNeverThere = removed.includes(typed) && file !== undefined && disk?.exists(file) === false;
    return !exempt.includes(typed) && !wasNeverThere && !isByProduct(policy.grading, path);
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
  commands: string[][],
  files: WorkFile[],
): boolean {
  const { task, situation, cell } = update;
  if (!situation.actionsOf({ command }).some(({ rule }) => rule === 'ship')) return false;
  const commitsAt = commands.findLastIndex((words) => words[0] === 'git' && words.includes('commit'));
  const editsUnseen = commands.some((words, at) => at < commitsAt && editsUnnamedFiles(words));
  // The line does not show how large its edit is, so an edit of code owes at least the task's own gates.
  if (cell.gates.length > 0 && (editsUnseen || files.some(({ inert }) => !inert))) return true;
  if (files.length === 0) return false;
  const { tier } = settledRating(situation, task, withWrites(task.files, files));
  return cellOf(situation, { ...task, tier }).gates.length > 0;
}

export function onCommand(update: TaskUpdate, event: CommandEvent): Judgement {
  const { task, situation } = update;
  const { policy, disk } = situation;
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
  const script = commands.some((words) => editsUnnamedFiles(words) || (isFileTool(words) && !namesItsFiles(words)));
  const mayEdit = acts || writes.length > 0 || !commands.every((words) => leavesSourceAlone(policy.grading, words));
  const change = {
    files: files.filter(({ path, own }) => own || !UNEXPANDED.test(path)),
    by: event.by?.id,
    window: disk && mayEdit ? { ...disk.openWindow(), script } : undefined,
    acts,
  };
  const judgement = judgeChange(update, event, change, files, acts && (!!situation.broken || fearsHeavyWork(task)));
  if (!editsAndShips(update, event, commands, change.files)) return judgement;
  const advice = 'Make the edit in a call of its own, so that it can pass its gates first.';
  return { ...judgement, objection: denial('gate-owed', `this call edits files and then ships them. ${advice}`) };
}
