import { type Cell, composeCell } from '../compose.js';
import type { Basis } from '../grading/task.js';
import type { Member } from '../planning/members.js';
import { lookUp } from '../policy/policy.js';
import { GATES, type Gate, recordOf, type Tier } from '../tiers.js';
import type { Decision, Situation } from './events.js';
import type { Fact, Rule } from './ledger-entries.js';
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
    gates: recordOf(GATES, () => ({ started: 0, ended: 0, passed: false, failures: 0, findings: [] })),
    asked: [],
    reminders: 0,
  };
}

/** One event's work on a private copy of the task: what the rules change, record and answer. */
export class Step {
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

  /** Returns whether the action is stopped, which under `watch` it never is. */
  object(answer: 'deny' | 'ask', rule: Rule, reason: string): boolean {
    this.record({ kind: 'objection', answer, rule });
    this.decision.objection ??= { answer, reason: `Tiergate: ${reason}` };
    return !this.situation.watch;
  }

  deny(rule: Rule, reason: string): boolean {
    return this.object('deny', rule, reason);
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

/** A domain that has left the policy since the task began gives way to the default. */
export function cellOf(
  { policy }: Pick<Situation, 'policy'>,
  { domain, tier }: Pick<TaskState, 'domain' | 'tier'>,
): Cell {
  return composeCell(policy, lookUp(policy.domains, domain) ? domain : policy.levels.defaultDomain, tier);
}

export interface StaffedGate {
  gate: Gate;
  member: Member;
}

/** The cell's gates in order, each with the member that holds it. */
export function staffedGates({ gates, tasks, members }: Cell): StaffedGate[] {
  return gates.flatMap((gate) => {
    const assignee = tasks.find(({ kind }) => kind === gate)?.assignee;
    const member = members.find(({ name }) => name === assignee);
    return member ? [{ gate, member }] : [];
  });
}

/** The gates that judge a change once it is made. */
export function closingGates(cell: Cell): StaffedGate[] {
  return staffedGates(cell).filter(({ gate }) => gate !== 'requirements');
}
