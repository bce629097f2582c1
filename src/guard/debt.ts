import { noProgress } from '../gates/engine.js';
import { higherTier } from '../tiers.js';
import type { Situation } from './events.js';
import { openGates } from './gates.js';
import type { Debt, TaskState } from './task.js';
import type { TaskUpdate } from './update.js';
import { changedFiles, isSameFile, lookAtWork, mostTelling, settledRating } from './work.js';

type Setting = Pick<Situation, 'policy'>;

/** Whether gates are still to be run for this task. Once they have failed for good, the next request starts afresh. */
export function hasUnreviewedChange(setting: Setting, task: TaskState): boolean {
  return task.outcome !== 'escalated' && openGates(setting, task).length > 0;
}

/** What the next task of the session must remember: the work of this one that lacks its gates, and any from before. */
export function debtAfter(setting: Setting, task: TaskState): Debt | undefined {
  const { debt: older } = task;
  if (openGates(setting, task).length === 0) return older;
  const rating = settledRating(setting, task);
  const own = { id: task.id, rating, confirmed: task.words.confirmed, frozen: task.gates.requirements.passed };
  const earlier = older?.files ?? [];
  const files = [
    ...earlier,
    ...changedFiles(task.files).filter((file) => !earlier.some((each) => isSameFile(each, file))),
  ];
  return {
    ...(older && older.rating.tier > rating.tier ? older : own),
    files: mostTelling(setting.policy.grading, files),
  };
}

/** Makes the unreviewed work of earlier tasks part of this one, so that one run of the gates covers it all. */
export function takeOverDebt(update: TaskUpdate): void {
  const { task, situation } = update;
  const { debt } = task;
  if (!debt) return;
  delete task.debt;
  const ownFiles = task.files.filter((file) => !debt.files.some((each) => isSameFile(each, file)));
  // What a person confirmed and froze for the earlier work does not stand for heavy work of this task.
  if (settledRating(situation, task).tier < 'T3') {
    if (debt.confirmed) task.words = { ...task.words, confirmed: true };
    if (debt.frozen) task.gates.requirements.passed = true;
  }
  task.files = mostTelling(situation.policy.grading, [...debt.files, ...ownFiles]);
  const tier = higherTier(debt.rating.tier, task.floor?.tier ?? 'T0');
  const paths = [...(task.floor?.paths ?? []), ...debt.files.map(({ path }) => path)];
  task.floor = { ...debt.rating, tier, paths, why: `${tier}: the work of task ${debt.id} has not passed its gates` };
  delete task.waived;
  update.raise(task.floor, 'write');
}

/** The unreviewed work of an earlier task, in the form in which a person is shown a task. */
export function debtAsTask({ debt, ...task }: TaskState): TaskState | undefined {
  const open = { held: undefined, answers: undefined, outcome: undefined, waived: undefined, gates: noProgress() };
  return (
    debt && {
      ...task,
      ...debt.rating,
      ...open,
      id: debt.id,
      files: debt.files,
      floor: { ...debt.rating, paths: debt.files.map(({ path }) => path) },
    }
  );
}

/** Looks at the work. If it owes gates, they are to cover what earlier tasks left unreviewed too. */
export function lookAtAllWork(update: TaskUpdate): void {
  lookAtWork(update);
  if (openGates(update.situation, update.task).length > 0) takeOverDebt(update);
}
