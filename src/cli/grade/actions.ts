import type { JudgedAction } from '../../actions/action.js';
import { judgeCall, strictestFirst } from '../../actions/judge.js';
import type { ActionRule } from '../../actions/rules.js';
import { gradeChange, type TaskWithDiff } from '../../grading/finished.js';
import type { GradingRules } from '../../grading/rules.js';
import type { Grade } from '../../grading/task.js';
import { surroundingsOf } from '../../guard/session/surroundings.js';
import type { Position } from '../../problems.js';

export interface GradeWithActions extends Grade {
  /** The strictest rule of the task's commands. */
  action?: ActionRule;
  actions?: Pick<JudgedAction, 'rule' | 'kind' | 'target' | 'harm' | 'asks'>[];
}

/** Judges the task's commands as the guard would, from the working folder. Nothing is run or saved. */
export function gradeWithActions(
  rules: GradingRules,
  project: string,
  task: TaskWithDiff,
  position?: Position,
): GradeWithActions {
  if (!task.commands?.length) return gradeChange(rules, task, position);
  const surroundings = surroundingsOf(project, process.cwd());
  const actions = strictestFirst(task.commands.flatMap((command) => judgeCall(rules, { command }, surroundings)));
  return {
    ...gradeChange(rules, task, position, surroundings),
    action: actions[0]?.rule ?? 'pass',
    actions: actions.map(({ rule, kind, target, harm, asks }) => ({ rule, kind, target, harm, asks })),
  };
}

export function describeActions({ actions = [] }: GradeWithActions): string {
  const lines = actions.map(
    ({ rule, asks, kind, harm }) => `${rule}${asks && rule === 'ship' ? ', then ask' : ''} (${kind}): ${harm}`,
  );
  return lines.join('\n') || 'pass: no action rule applies';
}
