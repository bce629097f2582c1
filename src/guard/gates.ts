import type { Cell } from '../compose.js';
import { plural } from '../format.js';
import { isGate } from '../planning/steps.js';
import { type Gate, lowerTier } from '../tiers.js';
import { cellOf, type StaffedGate, staffedGates } from './cells.js';
import { needsConfirmation } from './confirmation.js';
import type { Actor, FinishEvent, Situation } from './events.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import type { Outcome } from './ledger-entries.js';
import { formatFindings } from './review.js';
import type { TaskState } from './task.js';
import type { TaskUpdate } from './update.js';
import { endsWithQuestion } from './wording.js';

const MOST_REMINDERS = 2;
const MOST_FINDINGS_SHOWN = 15;

export function roundLimit({ reviewPolicy }: Cell, gate: Gate): number {
  return gate === 'requirements' ? reviewPolicy.requirementsMaxRounds : reviewPolicy.codeMaxRounds;
}

function repairsUsedUp({ reviewPolicy }: Cell, task: TaskState, gate: Gate): boolean {
  return gate !== 'requirements' && task.gates[gate].failures > reviewPolicy.maxRepairAttempts;
}

/** Whether the gate has failed so that only a person can say how to go on. */
export function failedForGood(cell: Cell, task: TaskState, gate: Gate): boolean {
  return task.gates[gate].verdict === 'reject' || repairsUsedUp(cell, task, gate);
}

/** Whether the gate has no room for `more` rounds. */
export function isSpent(cell: Cell, task: TaskState, gate: Gate, more = 1): boolean {
  return failedForGood(cell, task, gate) || task.gates[gate].started + more > roundLimit(cell, gate);
}

export interface OpenGate extends StaffedGate {
  /** No further round may start. */
  spent: boolean;
}

/** The gates that the task's changes have not passed, in order. */
export function openGates(setting: Pick<Situation, 'policy'>, task: TaskState): OpenGate[] {
  if (task.changedAt === undefined || task.waived) return [];
  const tier = lowerTier(task.changedAt, task.tier);
  return staffedGates(cellOf(setting, { ...task, tier })).flatMap(({ gate, member }) =>
    task.gates[gate].passed ? [] : [{ gate, member, spent: isSpent(cellOf(setting, task), task, gate) }],
  );
}

/** Once the user has been given what is open, the matter is theirs, and a new request may start a new task. */
export function hasUnreviewedChange(setting: Pick<Situation, 'policy'>, task: TaskState): boolean {
  return task.outcome !== 'escalated' && openGates(setting, task).length > 0;
}

function whatIsOpen(task: TaskState, gate: Gate): string {
  const { started, ended, verdict, passed, findings } = task.gates[gate];
  if (passed) return 'The last one passed.';
  if (ended < started) return 'The last one has not reported; wait for it if it is still running.';
  if (verdict === 'pass') return 'Files changed after the last pass, and nobody has checked that.';
  if (findings.length === 0) return verdict ? 'It listed no findings.' : 'The last report held no verdict.';
  const more = findings.length - MOST_FINDINGS_SHOWN;
  return `Open findings:\n${formatFindings(findings.slice(0, MOST_FINDINGS_SHOWN))}${more > 0 ? `\nand ${more} more` : ''}`;
}

function whySpent({ task, cell }: TaskUpdate, gate: Gate): string {
  const allows = (limit: number, noun: string): string => `${task.tier} allows ${plural(limit, noun)}`;
  const limit = roundLimit(cell, gate);
  if (task.gates[gate].verdict === 'reject') return `the ${gate} rejected the work`;
  return repairsUsedUp(cell, task, gate) && task.gates[gate].started < limit
    ? `${allows(cell.reviewPolicy.maxRepairAttempts, 'repair')} of the same findings, and the ${gate} still fails`
    : `${allows(limit, `${gate} round`)}, and none is left`;
}

export function spentMessage(update: TaskUpdate, gate: Gate): string {
  return `${whySpent(update, gate)}. ${whatIsOpen(update.task, gate)}`;
}

function owedRequirements({ task, cell }: TaskUpdate): StaffedGate | undefined {
  const first = staffedGates(cell).find(({ gate }) => gate === 'requirements');
  return first && !task.gates.requirements.passed && !isSpent(cell, task, first.gate) ? first : undefined;
}

/** Whether the adapter must run the requirements gate before the lead's change. */
export function awaitsRequirements(update: TaskUpdate, by: Actor | undefined): boolean {
  const { task, situation } = update;
  if (situation.gatesRunBy !== 'adapter' || by || situation.watch || task.haltedBy) return false;
  return owedRequirements(update) !== undefined && !needsConfirmation(situation, task);
}

/** No change is made while the requirements are being settled, or after a gate has failed for good. */
export function gateObjection(update: TaskUpdate): Objection | undefined {
  const { task, situation } = update;
  if (situation.gatesRunBy === 'run') return undefined;
  if (task.haltedBy) {
    const advice = 'Change nothing more. Give the user what is open, and let them decide.';
    return denial('rounds', `${spentMessage(update, task.haltedBy)}\n${advice}`);
  }
  const owed = owedRequirements(update);
  // A change that a person has just confirmed goes ahead. The gate is still owed at the finish.
  if (!owed || task.gates.requirements.started === 0) return undefined;
  const how = situation.howToRun(owed.gate, owed.member, situation.policy);
  return denial('gate-owed', `nothing changes until the requirements pass. ${whatIsOpen(task, owed.gate)}\n${how}`);
}

function conclude(update: TaskUpdate, outcome: Outcome, notice?: string): void {
  if (notice) update.tell(notice);
  update.task.outcome = outcome;
  update.record({ kind: 'finish', outcome });
}

/** Keeps the lead at work at most `most` times. After that the agent may stop, and the user is told. */
function remind(update: TaskUpdate, event: FinishEvent, most: number, reason: string): Objection | undefined {
  if (event.final || update.task.reminders >= most) return undefined;
  update.task.reminders++;
  return denial('gate-owed', reason);
}

function escalate(update: TaskUpdate, event: FinishEvent, gate: Gate): Judgement {
  const message = `this work has NOT passed: ${spentMessage(update, gate)}`;
  const most = update.task.outcome === 'escalated' ? 0 : 1;
  return {
    objection: remind(update, event, most, `${message}\nTell the user so, with what is open, then stop.`),
    effect: () => conclude(update, 'escalated', message),
  };
}

function demand(update: TaskUpdate, event: FinishEvent, open: OpenGate[]): Judgement {
  const { task, situation } = update;
  const names = open.map(({ gate }) => (gate === 'requirements' ? 'requirements freeze' : `independent ${gate}`));
  const begun = open.find(({ gate }) => task.gates[gate].started > 0);
  const owed = `this ${task.tier} change has not passed its ${names.join(', nor its ')}.${begun ? ` ${whatIsOpen(task, begun.gate)}\n` : ' '}`;
  const how = open.map(({ gate, member }) => situation.howToRun(gate, member, situation.policy)).join(' ');
  // A round spent on half a change is wasted, so an agent that needs an answer may stop for it.
  const asks = endsWithQuestion(event.lastMessage ?? '');
  const orAsk = asks ? " If you cannot complete it without the user's answer, ask again and stop." : '';
  const waiver = update.cell.needsConfirmation ? '' : `, or waive it with "tiergate confirm ${task.id} --waive"`;
  return {
    objection: remind(update, event, asks ? 1 : MOST_REMINDERS, `${owed}${how}${orAsk}`),
    effect: () => conclude(update, 'unreviewed', `${owed}Tell the agent to go on${waiver}.`),
  };
}

/** No host reports a member that was killed, or whose start was refused. Its round judged nothing, and is given back. */
function forgetUnreported({ task }: TaskUpdate): void {
  for (const member of task.members.filter(({ busy }) => busy)) {
    member.busy = false;
    if (!isGate(member.work)) continue;
    const progress = task.gates[member.work];
    progress.started = Math.max(progress.started - 1, progress.ended);
    task.members = task.members.filter((each) => each !== member);
  }
}

export function onFinish(update: TaskUpdate, event: FinishEvent): Judgement {
  const { task, situation } = update;
  task.membersAtWork = event.membersAtWork;
  if (event.membersAtWork) return {};
  if (event.membersGone) forgetUnreported(update);
  const open = openGates(situation, task);
  const spent = task.haltedBy ?? open.find((gate) => gate.spent)?.gate;
  if (spent) return escalate(update, event, spent);
  if (open.length > 0) return demand(update, event, open);
  return { effect: () => conclude(update, task.waived ? 'waived' : 'done') };
}
