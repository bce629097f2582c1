import { explainGrade } from '../grading/explain.js';
import { type Grade, gradeTask } from '../grading/grade.js';
import type { PromptEvent } from './events.js';
import { hasUnreviewedChange } from './gates.js';
import type { Step } from './step.js';
import type { Rating } from './task.js';
import { asksForReview, isFollowUp } from './wording.js';

export function ratingOf(grade: Grade): Rating {
  return { tier: grade.tier, why: explainGrade(grade), rules: grade.hits.map(({ rule }) => rule) };
}

function carriesOn(step: Step, { text, from }: PromptEvent, grade: Grade): boolean {
  if (from !== 'person' || isFollowUp(text) || hasUnreviewedChange(step.situation, step.task)) return true;
  const { pausedFor, held } = step.task;
  if (step.cell.gates.length === 0 || held === 'refused') return false;
  // "eu-west-1", in reply to the agent's question, must not turn a deployment into a light task.
  return pausedFor === 'members' || (pausedFor === 'answer' && grade.basis === 'default');
}

function rememberChangeGrade(step: Step, text: string): void {
  const { task, situation } = step;
  if (task.tier !== 'T0') return;
  const rating = ratingOf(gradeTask(situation.policy.grading, { text }, { changing: true }));
  if (!task.ifChanged || rating.tier > task.ifChanged.tier) task.ifChanged = rating;
}

export function onPrompt(step: Step, event: PromptEvent): void {
  const { text, from } = event;
  if (from === 'machine' && !step.isFirst) return;
  const grade = gradeTask(step.situation.policy.grading, { text });
  if (step.isFirst || !carriesOn(step, event, grade)) {
    step.start(ratingOf(grade), grade.basis);
    step.tell(step.task.why);
  } else {
    step.tell(`still ${step.task.why}`);
    if (grade.basis !== 'default') step.raise(ratingOf(grade), 'prompt');
  }
  rememberChangeGrade(step, text);
  const { task } = step;
  if (from === 'person') {
    task.reviewAsked ||= asksForReview(text);
    task.reminders = 0;
    if (task.held === 'refused') task.held = 'waiting';
  }
  step.brief();
}
