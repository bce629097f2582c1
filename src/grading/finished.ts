import type { Surroundings } from '../actions/action.js';
import { InputError, type Position } from '../problems.js';
import { parseDiff } from './diff.js';
import { examineFile } from './file-facts.js';
import { gradeTask } from './grade.js';
import { requestOf } from './request.js';
import type { GradingRules } from './rules.js';
import { settle } from './settle.js';
import type { Grade, Task } from './task.js';

export interface TaskWithDiff extends Task {
  /** The whole change, as git prints it. */
  diff?: string;
}

/** The settled tier of a task that comes with its diff, and the grade of one that does not. */
export function gradeChange(
  rules: GradingRules,
  task: TaskWithDiff,
  position?: Position,
  surroundings?: Surroundings,
): Grade {
  const { text, commands, paths = [], diff } = task;
  if (diff === undefined) return gradeTask(rules, task, { surroundings });
  const files = parseDiff(diff);
  if (files.length === 0 && diff.trim() !== '') {
    const remedy = 'Give the output of "git diff", with no colours.';
    throw new InputError({ ...position, cause: 'the diff names no file', remedy });
  }
  const seen = new Set(files.flatMap(({ path, from }) => [path, from]));
  const unseen = paths.filter((path) => !seen.has(path)).map((path) => ({ path }));
  const request = requestOf(gradeTask(rules, { text, commands }, { changing: true, surroundings }), text);
  return settle(
    rules,
    request,
    [...files, ...unseen].map((file) => examineFile(rules, file)),
  );
}
