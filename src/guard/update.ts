import type { Cell } from '../compose.js';
import { noProgress } from '../gates/engine.js';
import type { Basis, Task } from '../grading/task.js';
import { matchDomains, otherGuidance } from '../planning/domains.js';
import type { Tier } from '../tiers.js';
import { cellOf, staffedGates } from './cells.js';
import type { GuardDecision, Situation } from './events.js';
import type { Fact } from './ledger-entries.js';
import type { Rating, TaskState } from './task.js';

export type TaskFact = Fact & { task: string; tier: Tier };

/** The rating of work that began before the guard was installed. */
export const UNSEEN: Rating = { tier: 'T1', why: 'T1: the guard saw no request', rules: [] };

const RAISING =
  'If the work reaches access, money, stored data or production, first run: tiergate raise T3 --reason "WHY".';

const SETTLING =
  'If the change is small, or only to docs or tests, finish without a review. Tiergate says if one is owed.';

export function newTask({ policy, fresh }: Situation, rating: Rating): TaskState {
  return {
    domain: policy.levels.defaultDomain,
    words: { tier: 'T1', hits: [] },
    reviewAsked: false,
    files: [],
    authors: [],
    members: [],
    gates: noProgress(),
    asked: [],
    reminders: 0,
    ...fresh,
    ...rating,
  };
}

/** A private copy of the task while one event is handled, with the ledger entries and messages that result. */
export class TaskUpdate {
  readonly facts: TaskFact[] = [];
  readonly decision: GuardDecision = {};
  readonly isFirst: boolean;
  task: TaskState;

  constructor(
    readonly situation: Situation,
    task: TaskState | undefined,
  ) {
    this.isFirst = task === undefined;
    this.task = task ?? newTask(situation, UNSEEN);
  }

  start(rating: Rating, basis: Basis, text = ''): void {
    this.task = newTask(this.situation, rating);
    this.findDomain({ text });
    this.record({ kind: 'start', domain: this.task.domain, basis, policy: this.situation.policyHash });
  }

  /** Moves the task to the domain that fits it best so far. Returns whether the lead has new rules to be told. */
  findDomain(evidence: Task): boolean {
    const { task } = this;
    const { policy } = this.situation;
    const { domain, guided = 0, matches: earlier = [] } = task;
    const matches = matchDomains(policy, evidence, earlier);
    if (matches[0] && matches[0].domain !== earlier[0]?.domain) task.domain = matches[0].domain;
    const pieces = otherGuidance(policy, task.domain, matches).length;
    Object.assign(task, { matches: matches.length > 0 ? matches : undefined, guided: pieces || undefined });
    return task.domain !== domain || pieces > guided;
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
      : 'Tiergate asks for the confirmation itself, at your first change.';
    const parts = [
      'Tiergate enforces these rules.',
      cell.rules,
      ...otherGuidance(this.situation.policy, this.task.domain, this.task.matches ?? []),
      ...(cell.needsConfirmation ? [asking] : [RAISING]),
      ...how,
      ...(cell.gates.length > 0 && this.task.words.tier === 'T2' && !this.task.floor ? [SETTLING] : []),
    ];
    this.decision.briefing = parts.join(' ');
  }

  /** The task is about to change something, so a question is graded as a change, with all the hits of its text. */
  beginChanging(by: 'prompt' | 'write'): void {
    const { ifChanged } = this.task;
    delete this.task.ifChanged;
    if (ifChanged) this.raise(ifChanged, by);
  }

  raise({ tier, why, rules, cause }: Rating, by: Extract<Fact, { kind: 'regrade' }>['by'], reason?: string): void {
    const { task } = this;
    task.rules = [...new Set([...task.rules, ...rules])];
    if (tier <= task.tier) return;
    const from = task.tier;
    Object.assign(task, { tier, why, cause, waived: undefined });
    if (task.approval && task.approval.tier < task.tier) delete task.approval;
    this.record({ kind: 'regrade', from, by, reason });
    this.tell(`raised from ${from}. ${why}`);
    this.brief();
  }
}
