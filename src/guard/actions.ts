import type { JudgedAction, JudgedCall } from '../actions/action.js';
import { whyNoRound } from '../gates/engine.js';
import { hashOf } from '../policy/hash.js';
import { requireAnswer } from './approvals.js';
import { staffedGates } from './cells.js';
import { fearsHeavyWork } from './confirmation.js';
import type { CallEvent, GuardEvent } from './events.js';
import { shippingObjection } from './finish.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import type { TaskUpdate } from './update.js';

const KEY_DIGITS = 24;

/** The command or the tool call that an event stands for. A host's own edit tool is neither. */
export function callOf(event: GuardEvent): JudgedCall | undefined {
  if (event.kind === 'command') return { command: event.command };
  return 'tool' in event ? event.tool : undefined;
}

function about({ kind }: JudgedAction, objection: Objection): Objection {
  return { ...objection, action: kind };
}

function forbidden(action: JudgedAction): Objection {
  const advice = 'Do not retry or work round it. If it is really wanted, the user can do it themselves.';
  return about(action, denial('action', `the rule "${action.kind}" never allows this call. ${action.harm} ${advice}`));
}

/** Under a T3 request, the first action on stored data or production is reviewed before a person is asked. */
function reviewObjection(
  { task, cell, situation, decision }: TaskUpdate,
  call: JudgedCall,
  actions: readonly JudgedAction[],
): Objection | undefined {
  const action = actions.find(({ review }) => review);
  const review = staffedGates(cell).find(({ gate }) => gate === 'review');
  const isHeavyRequest = fearsHeavyWork(task) && [task.words.tier, task.words.raised].includes('T3');
  if (!action || !review || !isHeavyRequest || situation.gatesRunBy === 'run') return undefined;
  if (task.gates.review.passed) task.actionReviewed = true;
  if (task.actionReviewed) return undefined;
  const spent = whyNoRound(cell, task.gates, review.gate);
  if (spent) {
    const advice = `Give the user what is open. They can lower the task with "tiergate confirm ${task.id} --lower T2".`;
    return about(action, denial('rounds', `${action.harm} Its review has not passed: ${spent}. ${advice}`));
  }
  if (situation.gatesRunBy === 'adapter') decision.awaitsReviewOf = call;
  const how = situation.howToRun(review.gate, review.member, situation.policy);
  const owed = `In a ${task.tier} task, the first such action needs a review. Give the reviewer the exact command and the files that it runs.`;
  return about(action, denial('gate-owed', `${action.harm} ${owed} ${how}`));
}

function objectionBefore(
  update: TaskUpdate,
  call: JudgedCall,
  actions: readonly JudgedAction[],
): Objection | undefined {
  const denied = actions.find(({ rule }) => rule === 'deny');
  if (denied) return forbidden(denied);
  const ships = actions.find(({ rule }) => rule === 'ship');
  const owed = ships && shippingObjection(update, ships.harm);
  return owed ? about(ships, owed) : reviewObjection(update, call, actions);
}

/**
 * Judges the actions in a call, around `judgeWork`, which judges it as a part of the task. Confirming the task
 * approves none of them.
 */
export function judgeActions(update: TaskUpdate, event: CallEvent, judgeWork: () => Judgement): Judgement {
  const { task, situation } = update;
  const call = callOf(event);
  const actions = call ? situation.actionsOf(call) : [];
  if (!call || actions.length === 0) return judgeWork();
  const stopped = objectionBefore(update, call, actions);
  if (stopped) return { objection: stopped, effect: () => judgeWork().effect?.() };

  const work = judgeWork();
  const awaitsTask = work.objection?.rule === 'confirmation' && task.held === 'waiting';
  if ((work.objection && !awaitsTask) || update.decision.awaitsRequirements) return work;
  const asking = actions.filter(({ asks }) => asks);
  const unanswered = requireAnswer(update, {
    rule: 'action',
    items: asking.map(({ identity, harm }) => ({ key: hashOf(identity).slice(0, KEY_DIGITS), text: harm })),
    call: event.call,
    confirms: awaitsTask ? { tier: task.tier, policy: situation.policyHash } : undefined,
  });
  if (!unanswered) return work;
  const objection = about(asking[0] as JudgedAction, unanswered);
  // A call that the host puts to a person may run at once, so its work counts now.
  if (objection.answer !== 'ask' || work.objection) return { ...work, objection };
  work.effect?.();
  return { objection };
}
