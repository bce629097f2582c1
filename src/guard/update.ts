import type { Cell } from '../compose.js';
import { noProgress } from '../gates/engine.js';
import type { Basis } from '../grading/task.js';
import type { Tier } from '../tiers.js';
import { cellOf, staffedGates } from './cells.js';
import type { Decision, Situation } from './events.js';
import type { Fact } from './ledger-entries.js';
import type { Rating, TaskState } from './task.js';

export type TaskFact = Fact & { task: string; tier: Tier };

/** The rating of work that began before the guard was installed. */
export const UNSEEN: Rating = { tier: 'T1', why: 'T1: the guard saw no request', rules: [] };

function newTask({ policy, fresh }: Situation, rating: Rating): TaskState {
  return {
    ...fresh,
    ...rating,
    domain: policy.levels.defaultDomain,
    overruled: [],
    reviewAsked: false,
    paths: [],
    authors: [],
    members: [],
    gates: noProgress(),
    asked: [],
    reminders: 0,
  };
}

/** A private copy of the task while one event is handled, with the ledger entries and messages that result. */
export class TaskUpdate {
  readonly facts: TaskFact[] = [];
  readonly decision: Decision = {};
  readonly isFirst: boolean;
  task: TaskState;

  constructor(
    readonly situation: Situation,
    task: TaskState | undefined,
  ) {
    this.isFirst = task === undefined;
    this.task = task ?? newTask(situation, UNSEEN);
  }

  start(rating: Rating, basis: Basis): void {
    this.task = newTask(this.situation, rating);
    this.record({ kind: 'start', domain: this.task.domain, basis, policy: this.situation.policyHash });
  }

  get cell(): Cell {
    return cellOf(this.situation, this.task);
  }

  record(fact: Fact): void {
    this.facts.push({ ...fact, task: this.task.id, tier: this.task.tier });
  }

  tell(notice: string): void {
    this.decision.notice = `Tiergate: ${notice}`;
  }

  brief(): void {
    const { cell } = this;
    const how = staffedGates(cell).map(({ gate, member }) =>
      this.situation.howToRun(gate, member, this.situation.policy),
    );
    const asking = this.task.approval
      ? 'A person has confirmed this task.'
      : 'Tiergate asks for the confirmation itself.';
    const parts = ['Tiergate enforces these rules.', cell.rules, ...(cell.needsConfirmation ? [asking] : []), ...how];
    this.decision.briefing = parts.join(' ');
  }

  /** A task that leaves T0 is graded again as a change, with all the hits of its text. */
  raise(given: Rating, by: 'prompt' | 'write' | 'command'): void {
    const { task } = this;
    task.rules = [...new Set([...task.rules, ...given.rules])];
    if (given.tier <= task.tier) return;
    const rating = task.ifChanged && task.ifChanged.tier > given.tier ? task.ifChanged : given;
    const from = task.tier;
    Object.assign(task, { tier: rating.tier, why: rating.why, ifChanged: undefined, waived: undefined });
    if (task.approval && task.approval.tier < task.tier) delete task.approval;
    this.record({ kind: 'regrade', from, by });
    this.tell(`raised from ${from}. ${rating.why}`);
    this.brief();
  }
}
