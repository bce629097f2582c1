import { InputError } from '../problems.js';
import type { Tier } from '../tiers.js';
import type { Answer, AnswerEvent, Situation } from './events.js';
import { cellOf, type Step } from './step.js';
import type { Approval, Asked, TaskState } from './task.js';

export const APPROVAL_MS = 4 * 60 * 60 * 1000;
const MOST_ASKED = 20;

type Setting = Pick<Situation, 'policy' | 'policyHash' | 'now'>;

export function covers(approval: Approval | undefined, task: TaskState, { policyHash, now }: Setting): boolean {
  if (approval?.policy !== policyHash || now >= approval.expires) return false;
  const { tier, overruled } = approval;
  return tier >= task.tier || (overruled !== undefined && task.rules.every((rule) => overruled.includes(rule)));
}

function grant({ task, situation }: Step, terms: Omit<Approval, 'expires'>, via: AnswerEvent['via']): void {
  task.approval = { ...terms, expires: situation.now + APPROVAL_MS, ...(via === 'terminal' && { unused: true }) };
  delete task.held;
}

function lower(step: Step, tier: Tier, reason?: string): void {
  const { task } = step;
  const from = task.tier;
  Object.assign(task, { tier, why: `${tier}: a person lowered it from ${from}`, overruled: task.rules, asked: [] });
  delete task.pending;
  delete task.haltedBy;
  step.record({ kind: 'regrade', from, by: 'person', reason });
  step.tell(task.why);
  step.brief();
}

function inherit(step: Step, approval: Approval): void {
  step.task.approval = { ...approval };
  if (approval.tier < step.task.tier) lower(step, approval.tier);
  else step.record({ kind: 'confirmation', answer: 'confirmed', via: 'terminal' });
}

export function needsConfirmation(setting: Setting, task: TaskState): boolean {
  return cellOf(setting, task).needsConfirmation && !covers(task.approval, task, setting);
}

/** Stops an action of a task that no person has confirmed. Returns whether it did. */
export function holdsForPerson(step: Step, action?: Pick<Asked, 'call' | 'change'>): boolean {
  const { task, situation } = step;
  if (situation.inherited) inherit(step, situation.inherited);
  if (!needsConfirmation(situation, task)) {
    delete task.approval?.unused;
    delete task.held;
    return false;
  }
  if (situation.watch && task.held) return false;
  if (task.held === 'refused') {
    return step.deny(
      'confirmation',
      `a person refused this ${task.tier} task. Do not retry or work round it; stop and ask the user what to do.`,
    );
  }
  task.held = 'waiting';
  const command = `"tiergate confirm ${task.id}"`;
  if (!situation.canAsk) {
    step.tell(`${task.why}. To go on, run ${command} in a terminal.`);
    const advice = `Stop, and ask the user to run ${command} in a terminal of their own. Do not run it yourself or work round it.`;
    return step.deny('confirmation', `a person must confirm this task first (${task.why}). ${advice}`);
  }
  if (action && !situation.watch)
    task.asked = [...task.asked, { ...action, tier: task.tier, policy: situation.policyHash }].slice(-MOST_ASKED);
  return step.object(
    'ask',
    'confirmation',
    `${task.why}. Allowing this confirms the whole task. To lower its tier instead, run ${command}.`,
  );
}

export function approve(
  step: Step,
  { tier, policy }: Pick<Approval, 'tier' | 'policy'>,
  via: AnswerEvent['via'],
): void {
  grant(step, { tier, policy }, via);
  step.record({ kind: 'confirmation', answer: 'confirmed', via });
  step.brief();
}

/** Why this answer cannot be given to this task, if it cannot. */
export function faultIn(answer: Answer, task: TaskState, setting: Setting): string | undefined {
  const cell = cellOf(setting, task);
  if (answer.choice === 'confirm' || answer.choice === 'refuse') {
    return cell.needsConfirmation ? undefined : `a ${task.tier} task needs no confirmation`;
  }
  if (!answer.reason.trim()) return 'a reason is needed, for the record';
  if (answer.choice === 'lower')
    return answer.tier < task.tier ? undefined : `${answer.tier} is not below ${task.tier}`;
  if (cell.needsConfirmation)
    return `the gates of a ${task.tier} task cannot be waived; lower its tier if it was graded too high`;
  return cell.gates.length > 0 ? undefined : `a ${task.tier} task has no review to waive`;
}

export function onAnswer(step: Step, { answer, via, shown }: AnswerEvent): void {
  const { task, situation } = step;
  const moved = shown.id !== task.id || shown.tier !== task.tier;
  const cause = moved
    ? 'the task changed while the question was open; look at it again'
    : faultIn(answer, task, situation);
  if (cause) throw new InputError({ cause });
  switch (answer.choice) {
    case 'confirm':
      approve(step, { tier: task.tier, policy: situation.policyHash }, via);
      break;
    case 'refuse':
      Object.assign(task, { held: 'refused', approval: undefined, asked: [] });
      step.record({ kind: 'confirmation', answer: 'refused', via, reason: answer.reason });
      break;
    case 'lower':
      lower(step, answer.tier, answer.reason);
      grant(step, { tier: task.tier, policy: situation.policyHash, overruled: task.rules }, via);
      break;
    case 'waive':
      Object.assign(task, { waived: true, haltedBy: undefined });
      step.record({ kind: 'waiver', reason: answer.reason });
  }
}
