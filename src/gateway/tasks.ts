import { randomBytes } from 'node:crypto';
import { type Budget, NOTHING_SPENT, type Spent } from '../routing/budget.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import { chargeTask, mergeTasks, NEW_TASK, type RoutedTask, spentBy } from '../routing/task.js';
import { budgetStateOf, grantBudget } from '../routing/task-budget.js';
import { isSpent, resume } from '../routing/task-failures.js';
import type { SharedState, Table, TableStep, Urgency } from '../storage/shared-state.js';
import type { Gear, Tier } from '../tiers.js';
import type { ModelRequest } from './request.js';

export interface TaskStatus {
  id: string;
  tier: Tier;
  gear: Gear;
  paused: boolean;
  /** Since the last success. */
  failures: number;
  usd: number;
  /** As a tier's budget counts them. */
  tokens: number;
}

/** The state of every task, wherever it is stored. */
export class Tasks {
  readonly #tasks: Table<RoutedTask>;
  /** The task of each answer that a provider keeps, for requests that carry its id in place of the history. */
  readonly #answers: Table<string>;
  /** The latest task of each guarded conversation, and when it last called. */
  readonly #conversations: Table<{ task: string; at: number }>;
  readonly #replica = randomBytes(4).toString('hex');

  constructor(
    state: SharedState,
    private readonly settings: RoutingSettings['tasks'],
    private readonly budgets: Record<Tier, Budget>,
  ) {
    const { keepMs, keepMost } = settings;
    const isVital = ({ tier }: RoutedTask): boolean => tier === 'T3';
    this.#tasks = state.table({ name: 'task', initial: NEW_TASK, keepMs, keepMost, merge: mergeTasks, isVital });
    this.#answers = state.table({ name: 'answer', initial: '', keepMs, keepMost });
    this.#conversations = state.table({ name: 'conversation', initial: { task: '', at: 0 }, keepMs, keepMost });
  }

  /** The task of a call that no guard holds. */
  async idOf({ conversation: { followsAnswer }, conversationId, isNamed }: ModelRequest): Promise<string> {
    return (
      (!isNamed && followsAnswer && (await this.#answers.update(followsAnswer, (id) => [id, id]))) || conversationId
    );
  }

  /** Notes a call of a guarded conversation. If it is the first of its task, returns the task before it. */
  async follow(conversationId: string, task: string): Promise<{ previous: RoutedTask; idleMs: number } | undefined> {
    const at = Date.now();
    const last = await this.#conversations.update(conversationId, (before) => [{ task, at }, before]);
    if (!last.task || last.task === task) return undefined;
    return { previous: await this.update(last.task, (each) => [each, each]), idleMs: at - last.at };
  }

  rememberAnswer(answerId: string, taskId: string): Promise<void> {
    return this.#answers.update(answerId, () => [taskId, undefined]);
  }

  update<Result>(id: string, step: TableStep<RoutedTask, Result>): Promise<Result> {
    return this.#tasks.update(id, step);
  }

  change(
    id: string,
    change: (task: RoutedTask) => RoutedTask,
    spent: Spent = NOTHING_SPENT,
    urgency?: Urgency,
  ): Promise<void> {
    return this.#tasks.update(id, (task) => [chargeTask(change(task), this.#replica, spent), undefined], urgency);
  }

  /** Undefined for a task that is not known. */
  status(id: string): Promise<TaskStatus | undefined> {
    return this.update(id, (task) => {
      const { tier, gear, failures, pausedUntil } = task;
      const isOverBudget =
        tier !== undefined && task.stretch !== undefined && budgetStateOf(task, this.budgets[tier]) === 'reached';
      const paused = pausedUntil > Date.now() || isSpent(task, this.settings) || isOverBudget;
      return [task, tier && { id, tier, gear, paused, failures, ...spentBy(task) }];
    });
  }

  async resume(id: string): Promise<TaskStatus | undefined> {
    await this.change(id, (task) => (task.tier ? grantBudget(resume(task)) : task));
    return this.status(id);
  }
}
