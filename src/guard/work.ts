import { afterChange } from '../gates/engine.js';
import { explainGrade } from '../grading/explain.js';
import { examinePath } from '../grading/paths.js';
import type { GradingRules } from '../grading/rules.js';
import { settle } from '../grading/settle.js';
import { type Grade, heaviest } from '../grading/task.js';
import type { Situation } from './events.js';
import type { Change, Rating, TaskState, Window, WorkFile } from './task.js';
import type { TaskUpdate } from './update.js';

/** The task's state is written at every call, so it holds only the files that say most. */
export const MOST_FILES = 100;
const MOST_CALLS = 4;
/** Stands for whatever a script changed where git cannot tell. */
export const UNKNOWN_FILES: WorkFile = { path: '(unknown files)', inert: false, hits: [], differs: true };

export function ratingOf(grade: Grade): Rating {
  const hit = heaviest(grade.hits.filter(({ negatedBy }) => !negatedBy)) ?? heaviest(grade.hits);
  const cause = hit && { rule: hit.rule, kind: hit.kind, text: hit.text.slice(0, 200) };
  return { tier: grade.tier, why: explainGrade(grade), rules: grade.hits.map(({ rule }) => rule), cause };
}

/** A T3 that no policy can turn off, though a person may overrule it. */
export function fixedRating(cause: string): Rating {
  return { tier: 'T3', why: `T3: ${cause}`, rules: [cause], cause: undefined };
}

/** The files that count as changed: the disk shows a difference, or a call wrote one that the disk has not shown. */
export function changedFiles(files: readonly WorkFile[]): WorkFile[] {
  return files.filter(({ differs, calls, report }) => !report && (differs || calls?.length));
}

/** The task's request, less what a person overruled for these very files in the task before. */
export function requestFor({ words, excused }: TaskState, files: readonly WorkFile[]): TaskState['words'] {
  const applies = excused && files.every(({ path, inert }) => inert || excused.paths.includes(path));
  return applies ? { ...words, overruled: [...(words.overruled ?? []), ...excused.rules] } : words;
}

/** The tier that the work owes. No policy can make a change to itself, or to its guard, a light one. */
export function settledRating({ policy }: Pick<Situation, 'policy'>, task: TaskState, all = task.files): Rating {
  const files = changedFiles(all);
  const request = requestFor(task, files);
  const own = files
    .flatMap(({ path, own }) => (own ? `${JSON.stringify(path)} is part of the policy or its guard` : []))
    .find((cause) => !request.overruled?.includes(cause));
  const rating = ratingOf(settle(policy.grading, request, files));
  if (own) return { ...fixedRating(own), rules: [own, ...rating.rules] };
  const floor = task.raised ?? (files.some(({ path }) => task.floor?.paths.includes(path)) ? task.floor : undefined);
  return files.length > 0 && floor && floor.tier >= rating.tier ? floor : rating;
}

/** Keeps the files that a rule raises before other code, and code before docs and tests. */
export function mostTelling<File extends { path: string; own?: boolean }>(rules: GradingRules, files: File[]): File[] {
  if (files.length <= MOST_FILES) return files;
  const weighed = files.map((file) => {
    const { hit, isSource } = examinePath(rules, file.path);
    return { file, weight: file.own ? 4 : hit?.tier === 'T3' ? 3 : hit ? 2 : Number(isSource) };
  });
  return weighed
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_FILES)
    .map(({ file }) => file);
}

export function isSameFile(a: WorkFile, b: WorkFile): boolean {
  return a.path === b.path && a.file === b.file;
}

/** The earlier entry keeps its record of how the file stood before the task. */
function addWrite(earlier: WorkFile, write: WorkFile): WorkFile {
  const calls = [...(earlier.calls ?? []), ...(write.calls ?? [])].slice(-MOST_CALLS);
  const merged = { ...write, ...earlier, calls, report: earlier.report && write.report, written: true };
  const { inert, definitions, unseen } = write;
  if (changedFiles([earlier]).length === 0)
    return { ...merged, inert, definitions, unseen, lines: write.lines, hits: write.hits };
  const lines = earlier.lines === undefined || write.lines === undefined ? undefined : earlier.lines + write.lines;
  const hits = [...earlier.hits, ...write.hits.filter(({ rule }) => !earlier.hits.some((hit) => hit.rule === rule))];
  const sums = { lines, definitions: (earlier.definitions ?? 0) + (definitions ?? 0) };
  return { ...merged, ...sums, inert: earlier.inert && inert, unseen: earlier.unseen ?? unseen, hits };
}

export function withWrites(files: readonly WorkFile[], writes: readonly WorkFile[]): WorkFile[] {
  const all = new Map(files.map((each) => [`${each.path}\0${each.file}`, each]));
  for (const write of writes) {
    const key = `${write.path}\0${write.file}`;
    const earlier = all.get(key);
    all.set(key, earlier ? addWrite(earlier, write) : write);
  }
  return [...all.values()];
}

/** A change outdates every verdict so far, and those that are being formed. */
function outdateVerdicts(task: TaskState): void {
  delete task.outcome;
  task.gates = afterChange(task.gates);
  for (const member of task.members) member.outdated = member.busy || member.report !== undefined;
}

function joinWindows(earlier: Window, later: Window): Window {
  return {
    since: earlier.since,
    reflogs: { ...later.reflogs, ...earlier.reflogs },
    editsSince: earlier.editsSince ?? later.editsSince,
    stashed: earlier.stashed || later.stashed,
    script: later.script ?? earlier.script,
  };
}

export function recordChange({ task, situation }: TaskUpdate, { files = [], by, window, acts }: Change): void {
  task.acted ||= acts;
  // A new file that this call deletes again leaves no trace, so the guard notes now that its write did happen.
  for (const each of task.files)
    if (each.calls && each.file && situation.disk?.stampOf(each.file) !== each.stamp) delete each.stamp;
  if (window) task.window = joinWindows(task.window ?? window, window);
  task.files = mostTelling(situation.policy.grading, withWrites(task.files, files));
  if (changedFiles(files).length === 0) return;
  if (by && !task.authors.includes(by)) task.authors.push(by);
  outdateVerdicts(task);
}

/** A person may allow a call that is then broken off, with no word from the host. What the disk shows of it counts. */
export function watchChange(update: TaskUpdate, { files = [], window }: Change): void {
  const unwritten = files.filter(({ file }) => file && !update.task.files.some((each) => each.file === file));
  recordChange(update, {
    files: unwritten.map((file) => ({ ...file, calls: undefined })),
    // Outside git a script counts unseen, so there it counts only once it is known to have run.
    window: window && { ...window, script: undefined },
  });
}

/** The files that a task writes may put it in another domain, whose guidance and reviewer it then gets. */
export function followFiles(update: TaskUpdate, files: readonly WorkFile[]): void {
  if (update.findDomain({ text: '', paths: changedFiles(files).map(({ path }) => path) })) update.brief();
}

/** A call that failed wrote nothing, unless the disk later shows that it did. */
export function forgetCall(task: TaskState, call: string): void {
  for (const file of task.files) file.calls &&= file.calls.filter((each) => each !== call);
}

/** Corrects what the calls told by what is on disk, and raises the task if the work is heavier than its grade. */
export function lookAtWork(update: TaskUpdate): void {
  const { task, situation } = update;
  const { disk } = situation;
  if (disk) {
    const seen = disk.look(task);
    if (seen.moved) outdateVerdicts(task);
    task.files = seen.files;
    task.versions = seen.versions;
    if (task.debt) task.debt.files = seen.debtFiles;
    if (task.debt && changedFiles(seen.debtFiles).length === 0) delete task.debt;
  }
  followFiles(update, task.files);
  update.raise(settledRating(situation, task), 'write');
}
