import { judgeActions } from './actions.js';
import { answerQuestion, keepAnswersAcross, onAskedCallRan, takeTypedAnswer } from './approvals.js';
import { judgeBudget } from './budget.js';
import { onResult, onUnreadCall, onWrite } from './changes.js';
import { onCommand } from './command-work.js';
import { approve, fearsHeavyWork, onAnswer, requireConfirmation } from './confirmation.js';
import { lookAtAllWork, takeOverDebt } from './debt.js';
import type { AnswerEvent, GuardDecision, GuardEvent, PromptEvent, RanEvent, Situation } from './events.js';
import { onFinish } from './finish.js';
import type { Judgement } from './judgement.js';
import { judgeLoops } from './loops.js';
import { onPrompt } from './prompts.js';
import { onRaise } from './raising.js';
import { onReport } from './reports.js';
import type { TaskState } from './task.js';
import { onResume, onSpawn, onSwarm, onTeam, release } from './team.js';
import { type TaskFact, TaskUpdate, UNSEEN } from './update.js';
import { forgetCall, recordChange } from './work.js';

export interface Ruling extends GuardDecision {
  /** The task after the event; absent while the session has none. */
  task?: TaskState;
  facts: TaskFact[];
}

/** Some hosts do not return a person's answer. There a task counts as confirmed once the call that asked has run. */
function onRan(update: TaskUpdate, event: RanEvent): void {
  const { call, failed, started } = event;
  const { task } = update;
  const asked = task.asked.find((each) => each.call === call);
  task.asked = task.asked.filter((each) => each !== asked);
  if (asked?.change) recordChange(update, asked.change);
  if (failed) forgetCall(task, call);
  if (asked && !failed && task.held) approve(update, asked, 'host');
  onAskedCallRan(update, event);
  if (failed) release(update, call);
  const member = task.members.find((each) => each.call === call);
  if (member) member.launched = true;
  if (member && started) Object.assign(member, { identified: true, names: [...new Set([...member.names, started])] });
}

/** The call that starts a member ends only when the member does, so the member's first event shows that it was allowed. */
function noteAllowedStart(update: TaskUpdate, event: GuardEvent): void {
  const { asked, members } = update.task;
  const by = 'by' in event ? event.by : undefined;
  const start = by?.role ? asked.find(({ role }) => role === by.role) : undefined;
  if (start && !members.some(({ role, busy }) => busy && role === start.role))
    onRan(update, { kind: 'ran', call: start.call });
}

function onPromptOrAnswer(update: TaskUpdate, event: PromptEvent): void {
  if (takeTypedAnswer(update, event)) return;
  const before = update.task;
  onPrompt(update, event);
  keepAnswersAcross(update, before, event);
}

/** An answer about an earlier task is an answer about this one, once it has taken that work over. */
function forDebt(update: TaskUpdate, event: AnswerEvent): AnswerEvent {
  takeOverDebt(update);
  return { ...event, shown: update.task };
}

function judge(update: TaskUpdate, event: GuardEvent): Judgement {
  switch (event.kind) {
    case 'begin':
      return { objection: fearsHeavyWork(update.task) ? requireConfirmation(update) : undefined };
    case 'result':
      return onResult(update, event);
    case 'write':
      return judgeActions(update, event, () => onWrite(update, event));
    case 'command':
      return judgeActions(update, event, () => onCommand(update, event));
    case 'tool':
      return judgeActions(update, event, () => (event.reads ? {} : onUnreadCall(update, event)));
    case 'spawn':
      return onSpawn(update, event);
    case 'resume':
      return onResume(update, event);
    case 'team':
      return onTeam(update, event);
    case 'swarm':
      return onSwarm(update);
    case 'report':
      return onReport(update, event);
    case 'finish':
      return onFinish(update, event);
    // The guard never objects to the events below.
    case 'prompt':
      return { effect: () => onPromptOrAnswer(update, event) };
    case 'ran':
      return { effect: () => onRan(update, event) };
    case 'look':
      return { effect: () => lookAtAllWork(update) };
    case 'raise':
      return { effect: () => onRaise(update, event, 'command') };
    case 'answer':
      if (event.code) return { effect: () => answerQuestion(update, event) };
      return {
        effect: () => onAnswer(update, event.shown.id === update.task.debt?.id ? forDebt(update, event) : event),
      };
    case 'recap':
      return { effect: () => update.brief() };
  }
}

/** The guard: a task's state and an event give the new state, what to record, and the answer. */
export function decide(situation: Situation, before: TaskState | undefined, event: GuardEvent): Ruling {
  // `structuredClone` would load Node's worker messaging on every hook call.
  return decideInPlace(situation, before && JSON.parse(JSON.stringify(before)), event);
}

/** The same, for a caller that has no more use for the state that it gives. */
export function decideInPlace(situation: Situation, before: TaskState | undefined, event: GuardEvent): Ruling {
  if (!before && ['ran', 'report', 'finish', 'begin', 'recap', 'look'].includes(event.kind)) return { facts: [] };
  const update = new TaskUpdate(situation, before);
  if (!before && event.kind !== 'prompt') update.start(UNSEEN, 'default');
  noteAllowedStart(update, event);
  const { objection, effect } = judgeLoops(update, event, () => judgeBudget(update, event, () => judge(update, event)));
  if (objection) {
    update.record({ kind: 'objection', answer: objection.answer, rule: objection.rule, action: objection.action });
    update.decision.objection = {
      answer: objection.answer,
      reason: `Tiergate: ${objection.reason}`,
      code: objection.code,
    };
  }
  if (!objection || situation.watch) effect?.();
  if (situation.broken && event.kind === 'prompt') {
    update.tell(`the policy is broken, so no other file may change until it is mended.\n${situation.broken}`);
  }
  return { ...(!situation.watch && update.decision), task: update.task, facts: update.facts };
}
