import { randomBytes } from 'node:crypto';
import type { RoutingSettings } from '../routing/models.schema.js';
import { addSpend, isSpent, mergeTasks, NEW_TASK, type RoutedTask, resume, spendOf } from '../routing/task.js';
import type { SharedState, Step, Table, Urgency } from '../storage/shared-state.js';
import type { Gear, Tier } from '../tiers.js';
import { givenTaskId, type ModelRequest } from './request.js';

export interface TaskStatus {
  id: string;
  tier: Tier;
  gear: Gear;
  paused: boolean;
  /** Since the last success. */
  failures: number;
  usd: number;
}

/** The state of every task, wherever it is stored. */
export class Tasks {
  readonly #tasks: Table<RoutedTask>;
  /** The task of each answer that a provider keeps, for requests that carry its id in place of the history. */
  readonly #answers: Table<string>;
  readonly #replica = randomBytes(4).toString('hex');

  constructor(
    state: SharedState,
    private readonly settings: RoutingSettings['tasks'],
  ) {
    const { keepMs, keepMost } = settings;
    const isVital = ({ tier }: RoutedTask): boolean => tier === 'T3';
    this.#tasks = state.table({ name: 'task', initial: NEW_TASK, keepMs, keepMost, merge: mergeTasks, isVital });
    this.#answers = state.table({ name: 'answer', initial: '', keepMs, keepMost });
  }

  async idOf(request: ModelRequest): Promise<string> {
    const { followsAnswer } = request.conversation;
    return (
      givenTaskId(request) ||
      (followsAnswer && (await this.#answers.update(followsAnswer, (id) => [id, id]))) ||
      request.conversationId
    );
  }

  rememberAnswer(answerId: string, taskId: string): Promise<void> {
    return this.#answers.update(answerId, () => [taskId, undefined]);
  }

  update<Result>(id: string, step: Step<RoutedTask, Result>): Promise<Result> {
    return this.#tasks.update(id, step);
  }

  change(id: string, change: (task: RoutedTask) => RoutedTask, usd = 0, urgency?: Urgency): Promise<void> {
    return this.#tasks.update(id, (task) => [addSpend(change(task), this.#replica, usd), undefined], urgency);
  }

  /** Undefined for a task that is not known. */
  status(id: string): Promise<TaskStatus | undefined> {
    return this.update(id, (task) => {
      const { tier, gear, failures, pausedUntil } = task;
      const paused = pausedUntil > Date.now() || isSpent(task, this.settings);
      return [task, tier && { id, tier, gear, paused, failures, usd: spendOf(task) }];
    });
  }

  async resume(id: string): Promise<TaskStatus | undefined> {
    await this.change(id, (task) => (task.tier ? resume(task) : task));
    return this.status(id);
  }
}
