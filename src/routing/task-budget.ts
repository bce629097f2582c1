import { type Budget, type BudgetState, budgetState } from './budget.js';
import { type RoutedTask, spentBy } from './task.js';

/** What tells whether a person stands behind a call. */
export interface BudgetCall {
  /** A hash of the user's latest turn. Absent for a member's call, and for a task that a program names. */
  prompt?: string;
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
  const { prompt = before.stretch?.prompt, bytes, canBeWarned } = call;
  const isAfresh = prompt !== before.stretch?.prompt || (bytes !== undefined && bytes <= (before.stretch?.bytes ?? 0));
  const task = isAfresh ? grantBudget(before) : before;
  const state = budgetStateOf(task, budget);
  if (state === 'reached') return [task, state];
  const warns = state === 'near' && canBeWarned && !task.stretch?.warned;
  const stretch = { ...task.stretch, prompt, bytes, warned: warns || task.stretch?.warned };
  return [{ ...task, stretch }, warns ? 'near' : 'within'];
}
