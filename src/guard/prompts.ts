import { explainGrade } from '../grading/explain.js';
import { type Grade, gradeTask } from '../grading/grade.js';
import type { PromptEvent } from './events.js';
import { hasUnreviewedChange } from './gates.js';
import type { Rating } from './task.js';
import type { TaskUpdate } from './update.js';
import { asksForReview, dropsTask, isFollowUp, isGoAhead, isReply } from './wording.js';

export function ratingOf(grade: Grade): Rating {
  return { tier: grade.tier, why: explainGrade(grade), rules: grade.hits.map(({ rule }) => rule) };
}

/** A heavy act, or nothing but light work. A verb such as "change" fits a remark on the present task as well. */
function namesItsOwnWork({ tier, basis, hits }: Grade): boolean {
  const live = hits.filter(({ negatedBy }) => !negatedBy);
  const heavy = live.filter((hit) => hit.tier > 'T1');
  const named = heavy.length > 0 ? heavy.some(({ kind }) => kind === 'act') : live.some(({ kind }) => kind === 'light');
  return tier !== 'T0' && (basis === 'explicit' || named);
}

function carriesOn(
  { task, cell, situation }: TaskUpdate,
  { text, from, planning }: PromptEvent,
  grade: Grade,
): boolean {
  if (from !== 'person' || isFollowUp(text) || hasUnreviewedChange(situation, task)) return true;
  if (cell.gates.length === 0 || task.unsent || dropsTask(text)) return false;
  if (task.membersAtWork) return true;
  // "eu-west-1", "why in batches?" or "no, use the other script" must not turn a deployment into a light task.
  return task.pending === true && (planning || isReply(text) || !namesItsOwnWork(grade));
}

/** A turn that joins a task may raise it. One that adds a dangerous act is more than the person confirmed. */
function join(update: TaskUpdate, grade: Grade): void {
  const { task } = update;
  const causes = grade.hits.filter(({ tier, rule }) => tier >= grade.tier && !task.overruled.includes(rule));
  const addsAct = causes.some(
    ({ kind, rule, negatedBy }) => kind === 'act' && !negatedBy && !task.rules.includes(rule),
  );
  if (addsAct && grade.tier === task.tier && update.cell.needsConfirmation) {
    Object.assign(task, { why: explainGrade(grade), approval: undefined, asked: [] });
  }
  update.tell(`still ${task.why}`);
  if (causes.length > 0 && grade.tier !== 'T0') update.raise(ratingOf(grade), 'prompt');
}

function rememberChangeGrade(update: TaskUpdate, text: string): void {
  const { task, situation } = update;
  if (task.tier !== 'T0') return;
  const rating = ratingOf(gradeTask(situation.policy.grading, { text }, { changing: true }));
  if (!task.ifChanged || rating.tier > task.ifChanged.tier) task.ifChanged = rating;
}

export function onPrompt(update: TaskUpdate, event: PromptEvent): void {
  const { text, from } = event;
  if (from === 'machine' && !update.isFirst) return;
  const grade = gradeTask(update.situation.policy.grading, { text });
  const isNew = update.isFirst || !carriesOn(update, event, grade);
  const before = update.task.tier;
  if (isNew) {
    update.start(ratingOf(grade), grade.basis);
    update.tell(update.task.why);
  } else join(update, grade);
  rememberChangeGrade(update, text);
  const { task } = update;
  if ((isNew || task.tier > before) && update.cell.gates.length > 0) task.pending = true;
  if (from === 'person') {
    task.reviewAsked ||= asksForReview(text);
    task.reminders = 0;
    delete task.haltedBy;
    if (task.tier === 'T0' && isGoAhead(text)) task.goAhead = true;
    if (task.held === 'refused') task.held = 'waiting';
  }
  update.brief();
}
