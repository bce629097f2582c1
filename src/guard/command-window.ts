import type { CommandInspection } from '../grading/commands.js';
import { editsUnnamedFiles, isFileTool, leavesSourceAlone, lineOf } from './routine.js';
import type { Window } from './task.js';
import type { TaskUpdate } from './update.js';

/** A name that the shell will expand, so that only a look at the disk tells which files it means. */
export const UNEXPANDED = /[$*?`{]/;

/** These commit, shelve, fetch or move between versions that exist. They touch files, but write nothing new. */
const FILES_WORK =
  /^(?:git (?:add|commit|push|fetch|pull|merge(?!.*--squash)|rebase|branch|tag|switch|reset|worktree|checkout(?!.* --(?: |$))(?: -\S+)* \S+$|checkout -\w*[bB])|gh|mkdir|sleep)(?: |$)/;
const STASHES = /^git stash(?: (?:push|save|-.*)(?: .*)?)?$/;
const UNSTASHES = /^git stash (?:pop|apply|drop)(?: -\S+)*$/;
/** These make a commit of their own out of a patch. */
const COMMITS_PATCH = /^git (?:am|cherry-pick|revert)\b/;
const GENERATES = /^(?!git |gh )\S+ (?:run )?(?:codemod|codegen|generate|gen|format|fmt|fix)\b(?!.*check)/;

function isScript(words: readonly string[], { writes }: CommandInspection): boolean {
  if (isFileTool(words)) return writes.length === 0 || writes.some((path) => UNEXPANDED.test(path));
  return editsUnnamedFiles(words) || GENERATES.test(lineOf(words));
}

/** The commands that may change files. Reads, tests and linters are left out. */
function changingCommands({ situation }: TaskUpdate, { commands }: CommandInspection): string[][] {
  const editsInPlace = (words: string[]): boolean => /^g?sed .*(?:-[a-zA-Z]*i\b|--in-place)/.test(lineOf(words));
  return commands.filter((words) => editsInPlace(words) || !leavesSourceAlone(situation.policy.grading, words));
}

/** Whether the line commits edits that it makes itself, to files that it does not name. */
export function commitsUnnamedEdits(update: TaskUpdate, line: CommandInspection): boolean {
  const commands = changingCommands(update, line);
  const lastCommit = commands.findLastIndex((words) => /^git commit\b/.test(lineOf(words)));
  return commands.some((words, at) => COMMITS_PATCH.test(lineOf(words)) || (at < lastCommit && isScript(words, line)));
}

/** What a later look at the disk must know of a command line. There is nothing if it leaves the files alone. */
export function windowOf(update: TaskUpdate, line: CommandInspection): Window | undefined {
  const { disk, now } = update.situation;
  const changing = changingCommands(update, line);
  const mayWrite = line.commands.length === 0 || line.writes.length > 0;
  if (!disk || (changing.length === 0 && !mayWrite)) return undefined;
  // A reviewer that began while the files were stashed has not seen them.
  const wasStashed = update.task.window?.stashed && update.task.members.length === 0;
  const stashed = wasStashed || changing.some((words) => STASHES.test(lineOf(words)));
  const filing = [FILES_WORK, STASHES, ...(stashed ? [UNSTASHES] : [])];
  const editing = changing.filter((words) => !filing.some((pattern) => pattern.test(lineOf(words))));
  const folders = line.commands.flatMap((words) => {
    const at = words.findIndex((word) => /^(?:cd|pushd|-C)$/.test(word));
    return at < 0 ? [] : words.slice(at + 1, at + 2);
  });
  return {
    ...disk.openWindow(mayWrite || editing.length > 0, [
      ...folders,
      ...line.writes.filter((path) => UNEXPANDED.test(path)),
    ]),
    stashed,
    script: editing.some((words) => isScript(words, line)) ? now : undefined,
  };
}
