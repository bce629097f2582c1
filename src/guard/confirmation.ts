import { isOnlyNamed } from '../grading/request.js';
import { InputError } from '../problems.js';
import type { Tier } from '../tiers.js';
import { cellOf } from './cells.js';
import type { Answer, AnswerEvent, Situation } from './events.js';
import { denial, type Objection, question } from './judgement.js';
import type { Approval, Asked, TaskState } from './task.js';
import type { TaskUpdate } from './update.js';
import { settledRating, watchChange } from './work.js';

export const APPROVAL_MS = 4 * 60 * 60 * 1000;
const MOST_ASKED = 20;

type Setting = Pick<Situation, 'policy' | 'policyHash' | 'now'>;

export function covers(approval: Approval | undefined, task: TaskState, { policyHash, now }: Setting): boolean {
  if (approval?.policy !== policyHash || now >= approval.expires) return false;
  const { tier, overruled } = approval;
  return tier >= task.tier || (overruled !== undefined && task.rules.every((rule) => overruled.includes(rule)));
}

function grant({ task, situation }: TaskUpdate, terms: Omit<Approval, 'expires'>, via: AnswerEvent['via']): void {
  task.approval = { ...terms, expires: situation.now + APPROVAL_MS, ...(via === 'terminal' && { unused: true }) };
  delete task.held;
}

function lower(update: TaskUpdate, tier: Tier, reason?: string): void {
  const { task } = update;
  const from = task.tier;
  const why = `${tier}: a person lowered it from ${from}`;
  const rules = [...new Set([...task.rules, ...task.words.hits.map(({ rule }) => rule)])];
  const paths = [...task.files.map(({ path }) => path), ...(task.heldPaths ?? [])];
  Object.assign(task, { tier, why, rules, asked: [], raised: undefined, floor: undefined, ifChanged: undefined });
  task.words = { tier, hits: [], overruled: rules };
  task.excused = { rules, paths, expires: update.situation.now + APPROVAL_MS };
  delete task.pending;
  delete task.haltedBy;
  update.record({ kind: 'regrade', from, by: 'person', reason });
  update.tell(task.why);
  update.brief();
}

/** Takes over the approval that an earlier run of the request was given, if there is one. */
export function inheritApproval(update: TaskUpdate): void {
  const approval = update.situation.inherited;
  if (!approval || !needsConfirmation(update.situation, update.task)) return;
  update.task.approval = { ...approval, unused: undefined };
  if (approval.tier < update.task.tier) lower(update, approval.tier);
  else {
    update.task.words = { ...update.task.words, confirmed: true };
    update.record({ kind: 'confirmation', answer: 'confirmed', via: 'terminal' });
  }
}

export function needsConfirmation(setting: Setting, task: TaskState): boolean {
  return cellOf(setting, task).needsConfirmation && !covers(task.approval, task, setting);
}

/** How a person answers where the host cannot ask. */
export function howToAnswer({ typed }: TaskState, code: string): string {
  return `${typed ? `reply "confirm ${code}", or ` : ''}run "tiergate confirm ${code}" in a terminal`;
}

/** Whether a call of unknown effect needs the task's confirmation. A subject that a long text only names does not. */
export function fearsHeavyWork({ tier, words, held, raised }: TaskState): boolean {
  return tier === 'T3' && (held !== undefined || raised !== undefined || !isOnlyNamed(words));
}

/** Marks a task that no person has confirmed as waiting, and gives the question or denial for its call. */
export function requireConfirmation(
  update: TaskUpdate,
  action?: Pick<Asked, 'call' | 'change' | 'role'>,
  canAsk = update.situation.canAsk,
): Objection | undefined {
  const { task, situation } = update;
  inheritApproval(update);
  if (!needsConfirmation(situation, task)) {
    delete task.approval?.unused;
    delete task.held;
    return undefined;
  }
  if (situation.watch && task.held) return undefined;
  if (task.held === 'refused') {
    return denial(
      'confirmation',
      `a person refused this ${task.tier} task. Do not retry or work round it; stop and ask the user what to do.`,
    );
  }
  task.held = 'waiting';
  const command = `"tiergate confirm ${task.id}"`;
  task.heldPaths = action?.change?.files?.map(({ path }) => path) ?? task.heldPaths;
  if (!canAsk) {
    update.tell(`${task.why}. To go on, ${howToAnswer(task, task.id)}.`);
    const advice = `Stop, and ask the user to ${howToAnswer(task, task.id)} of their own. Do not run it yourself or work round it.`;
    return denial('confirmation', `a person must confirm this task first (${task.why}). ${advice}`);
  }
  if (action && !situation.watch) {
    task.asked = [...task.asked, { ...action, tier: task.tier, policy: situation.policyHash }].slice(-MOST_ASKED);
    watchChange(update, action.change ?? {});
  }
  return question(
    'confirmation',
    `${task.why}. Allowing this confirms the task's edits. To lower its tier instead, run ${command}.`,
  );
}

export function approve(
  update: TaskUpdate,
  { tier, policy }: Pick<Approval, 'tier' | 'policy'>,
  via: AnswerEvent['via'],
): void {
  grant(update, { tier, policy }, via);
  update.task.words = { ...update.task.words, confirmed: true };
  update.record({ kind: 'confirmation', answer: 'confirmed', via });
  update.brief();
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
  // A T3 request whose work has settled lower owes only that tier's review.
  const settled = settledRating(setting, task).tier;
  if (cell.needsConfirmation && settled !== 'T2')
    return `the gates of a ${task.tier} task cannot be waived; lower its tier if it was graded too high`;
  return cell.gates.length > 0 ? undefined : `a ${task.tier} task has no review to waive`;
}

export function onAnswer(update: TaskUpdate, { answer, via, shown }: AnswerEvent): void {
  const { task, situation } = update;
  const moved = shown.id !== task.id || shown.tier !== task.tier;
  const cause = moved
    ? 'the task changed while the question was open; look at it again'
    : faultIn(answer, task, situation);
  if (cause) throw new InputError({ cause });
  switch (answer.choice) {
    case 'confirm':
      approve(update, { tier: task.tier, policy: situation.policyHash }, via);
      break;
    case 'refuse':
      Object.assign(task, { held: 'refused', approval: undefined, asked: [] });
      update.record({ kind: 'confirmation', answer: 'refused', via, reason: answer.reason });
      break;
    case 'lower':
      lower(update, answer.tier, answer.reason);
      grant(update, { tier: task.tier, policy: situation.policyHash, overruled: task.rules }, via);
      break;
    case 'waive':
      Object.assign(task, { waived: true, haltedBy: undefined });
      update.record({ kind: 'waiver', reason: answer.reason });
  }
}

/** Whether the work, as it has settled, is of a tier that a person confirms. */
export function isHeavy({ task, situation }: TaskUpdate): boolean {
  return cellOf(situation, { domain: task.domain, tier: settledRating(situation, task).tier }).needsConfirmation;
}

/** The work has turned out to be T3, and no person has said yes to that. */
export function awaitsLateConfirmation(update: TaskUpdate): boolean {
  return !update.task.words.confirmed && isHeavy(update);
}
