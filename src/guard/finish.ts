import type { Gate } from '../tiers.js';
import { cellOf } from './cells.js';
import { awaitsLateConfirmation, isHeavy, requireConfirmation } from './confirmation.js';
import { lookAtAllWork, takeOverDebt } from './debt.js';
import type { FinishEvent } from './events.js';
import { nextGateStep, openGates, spentMessage, whatIsOpen } from './gates.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import type { Outcome } from './ledger-entries.js';
import { rememberLastMessage } from './prompts.js';
import { forgetUnreported } from './team.js';
import type { TaskUpdate } from './update.js';
import { endsWithQuestion } from './wording.js';
import { lookAtWork, settledRating } from './work.js';

const MOST_REMINDERS = 2;

function gateName(gate: Gate): string {
  return gate === 'requirements' ? 'requirements freeze' : `independent ${gate}`;
}

function conclude(update: TaskUpdate, event: FinishEvent, outcome: Outcome, notice?: string): void {
  const { task, situation } = update;
  const { debt } = task;
  const settled = settledRating(situation, task);
  const { gates } = cellOf(situation, { domain: task.domain, tier: settled.tier });
  const sparesGates = settled.tier !== 'T0' && gates.length < update.cell.gates.length;
  const hasJustPassed = outcome === 'done' && task.outcome !== 'done' && gates.length > 0;
  if (notice) update.tell(notice);
  else if (debt) {
    const choices = `Ask for them, or answer with "tiergate confirm ${debt.id}".`;
    update.tell(`the ${debt.rating.tier} work of task ${debt.id} still owes its gates, and cannot ship. ${choices}`);
  } else if (hasJustPassed) {
    update.tell(`this ${settled.tier} change has passed its ${gates.map(gateName).join(', and its ')}.`);
  } else if (sparesGates) update.tell(`settled at ${settled.why}`);
  task.outcome = outcome;
  task.lastWindow = task.window?.script === undefined ? undefined : task.window;
  delete task.window;
  rememberLastMessage(update, event.lastMessage);
  const isHeld = outcome === 'done' && task.held && !situation.watch;
  update.record({ kind: 'finish', outcome: isHeld ? 'held' : outcome, settled: settled.tier });
}

/** Keeps the lead at work at most `most` times. After that the agent may stop, and the user is told. */
function remind(update: TaskUpdate, event: FinishEvent, most: number, objection: Objection): Objection | undefined {
  if (event.final || update.task.reminders >= most) return undefined;
  update.task.reminders++;
  return objection;
}

function escalate(update: TaskUpdate, event: FinishEvent, gate: Gate, cause?: string): Judgement {
  const message = `this work has NOT passed: ${spentMessage(update, gate, cause)}`;
  const objection = denial('gate-owed', `${message}\nTell the user so, with what is open, then stop.`);
  return {
    objection: remind(update, event, update.task.outcome === 'escalated' ? 0 : 1, objection),
    effect: () => conclude(update, event, 'escalated', message),
  };
}

/** What the work still owes, and how the lead gets it done. */
function owedText({ task, situation }: TaskUpdate): { owed: string; how: string } {
  const open = openGates(situation, task);
  const { tier, why } = settledRating(situation, task);
  const names = open.map(({ gate }) => gateName(gate));
  const begun = open.find(({ gate }) => task.gates[gate].started > 0);
  const state = begun ? ` ${whatIsOpen(task, begun.gate)}\n` : ` It is ${why}. `;
  const repair = nextGateStep(situation, task).kind === 'repair' ? ['Repair these findings first.'] : [];
  const isUnconfirmed = cellOf(situation, { domain: task.domain, tier }).needsConfirmation && !task.words.confirmed;
  const confirming = isUnconfirmed
    ? [`A person must confirm it when its first gate starts, or with "tiergate confirm ${task.id}".`]
    : [];
  const how = [
    ...confirming,
    ...repair,
    ...open.map(({ gate, member }) => situation.howToRun(gate, member, situation.policy)),
  ];
  return { owed: `this ${tier} change has not passed its ${names.join(', nor its ')}.${state}`, how: how.join(' ') };
}

function demand(update: TaskUpdate, event: FinishEvent): Judgement {
  const { owed, how } = owedText(update);
  // A round spent on half a change is wasted, so an agent that needs an answer may stop for it.
  const asks = endsWithQuestion(event.lastMessage ?? '');
  const orAsk = asks ? " If you cannot complete it without the user's answer, ask again and stop." : '';
  const waiver = isHeavy(update) ? '' : `, or waive it with "tiergate confirm ${update.task.id} --waive"`;
  return {
    objection: remind(update, event, asks ? 1 : MOST_REMINDERS, denial('gate-owed', `${owed}${how}${orAsk}`)),
    effect: () => conclude(update, event, 'unreviewed', `${owed}Tell the agent to go on${waiver}.`),
  };
}

export function onFinish(update: TaskUpdate, event: FinishEvent): Judgement {
  const { task, situation } = update;
  task.membersAtWork = event.membersAtWork;
  if (event.membersAtWork) return {};
  if (event.membersGone) forgetUnreported(update);
  lookAtAllWork(update);
  if (task.haltedBy) return escalate(update, event, task.haltedBy);
  const next = nextGateStep(situation, task);
  if (next.kind === 'escalate') return escalate(update, event, next.gate, next.cause);
  // No host can ask a person at a finish. One that can ask before a call does so when the first gate starts.
  const asksAtGate = situation.canAsk && next.kind !== 'done' && !event.final;
  const unconfirmed = awaitsLateConfirmation(update) && !asksAtGate && requireConfirmation(update, undefined, false);
  if (unconfirmed) {
    return { objection: remind(update, event, 1, unconfirmed), effect: () => conclude(update, event, 'unreviewed') };
  }
  if (next.kind !== 'done') return demand(update, event);
  return { effect: () => conclude(update, event, task.waived ? 'waived' : 'done') };
}

/** Settles all the session's work now, and denies the call that `what` describes while any of it owes a gate or a confirmation. */
export function shippingObjection(update: TaskUpdate, what: string): Objection | undefined {
  const { task, situation } = update;
  if (situation.gatesRunBy === 'run')
    return denial('gate-owed', `${what} Nothing ships from inside "tiergate run", which checks the work first.`);
  lookAtWork(update);
  takeOverDebt(update);
  const next = nextGateStep(situation, task);
  if (next.kind === 'done')
    return awaitsLateConfirmation(update) ? requireConfirmation(update, undefined, false) : undefined;
  if (next.kind === 'escalate') {
    return denial(
      'gate-owed',
      `${what} Nothing ships before its gates: ${spentMessage(update, next.gate, next.cause)}\nLet the user decide.`,
    );
  }
  const { owed, how } = owedText(update);
  return denial('gate-owed', `${what} Nothing ships before its gates, and ${owed}${how} Then try again.`);
}
