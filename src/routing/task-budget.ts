import { type Budget, type BudgetState, budgetState } from './budget.js';
import { type RoutedTask, spentBy } from './task.js';

/** What tells whether a person stands behind a call. */
export interface BudgetCall {
  /** A checksum of the user's latest turn. Absent for a member's call, and for a task that a program names. */
  prompt?: number;
  /** The size of the request, if only its opening ties it to the task. */
  bytes?: number;
  /** It is an agent's own call, so that it can be told to wrap up. */
  canBeWarned: boolean;
}

/** The task goes on, with its whole budget again. */
export function grantBudget(task: RoutedTask): RoutedTask {
  return { ...task, stretch: { prompt: task.stretch?.prompt, excused: spentBy(task) } };
}

export function budgetStateOf(task: RoutedTask, budget: Budget): BudgetState {
  return budgetState(budget, spentBy(task), task.stretch?.excused);
}

/**
 * A new prompt is a person saying to go on. An agent's conversation grows with each call, so an unnamed one that has
 * not grown is the same request made afresh. `near` is given once in each stretch of work.
 */
export function checkBudget(before: RoutedTask, call: BudgetCall, budget: Budget): [RoutedTask, BudgetState] {
  const last = before.stretch;
  const { prompt = last?.prompt, bytes, canBeWarned } = call;
  const isAfresh = !last || prompt !== last.prompt || (bytes !== undefined && bytes <= (last.bytes ?? 0));
  const spent = spentBy(before);
  const excused = isAfresh ? spent : last.excused;
  const state = budgetState(budget, spent, excused);
  if (state === 'reached') return [before, state];
  const wasWarned = !isAfresh && last.warned === true;
  const warns = state === 'near' && canBeWarned && !wasWarned;
  const isSame = !isAfresh && !warns && bytes === last.bytes;
  const stretch = { prompt, bytes, excused, warned: warns || wasWarned };
  return [isSame ? before : { ...before, stretch }, warns ? 'near' : 'within'];
}
