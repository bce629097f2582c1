import type { Surroundings } from '../actions/action.js';
import type { GradingRules } from './rules.js';
import { examine } from './sources.js';
import type { Grade, Task } from './task.js';
import { gradeOf, tierOf } from './tier.js';

export type { Grade, Task } from './task.js';

export interface GradeOptions {
  /** The task is known to change something, as at its first write, so it is never T0. */
  changing?: boolean;
  /** Where its commands would run. Without it, they are judged by their text alone. */
  surroundings?: Surroundings;
}

/** Grades a task by its words, the files it writes and the commands it runs. */
export function gradeTask(rules: GradingRules, { text, paths, commands }: Task, options: GradeOptions = {}): Grade {
  const { hits, readOnly } = examine(rules, { text, paths, commands, surroundings: options.surroundings });
  return gradeOf(tierOf(hits, rules.demotionCap, readOnly && !options.changing), hits);
}
