import type { Cell } from '../compose.js';
import { gatesLeft, type NextStep, nextStep, whyNoRound } from '../gates/engine.js';
import { formatFindings } from '../gates/report.js';
import { isGate } from '../planning/steps.js';
import { type Gate, lowerTier } from '../tiers.js';
import { cellOf, type StaffedGate, staffedGates } from './cells.js';
import { needsConfirmation } from './confirmation.js';
import type { Actor, FinishEvent, Situation } from './events.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import type { Outcome } from './ledger-entries.js';
import type { TaskState } from './task.js';
import type { TaskUpdate } from './update.js';
import { endsWithQuestion } from './wording.js';

const MOST_REMINDERS = 2;
const MOST_FINDINGS_SHOWN = 15;

/** The cell whose gates the task's changes owe. */
function owedCell(setting: Pick<Situation, 'policy'>, task: TaskState): Cell {
  const tier = task.changedAt === undefined || task.waived ? 'T0' : lowerTier(task.changedAt, task.tier);
  return { ...cellOf(setting, { ...task, tier }), reviewPolicy: cellOf(setting, task).reviewPolicy };
}

/** The gates that the task's changes have not passed, in order. */
export function openGates(setting: Pick<Situation, 'policy'>, task: TaskState): StaffedGate[] {
  const cell = owedCell(setting, task);
  return staffedGates(cell).filter(({ gate }) => gatesLeft(cell, task.gates).includes(gate));
}

export function nextGateStep(setting: Pick<Situation, 'policy'>, task: TaskState): NextStep {
  return nextStep(owedCell(setting, task), task.gates);
}

/** Once the user has been given what is open, the matter is theirs, and a new request may start a new task. */
export function hasUnreviewedChange(setting: Pick<Situation, 'policy'>, task: TaskState): boolean {
  return task.outcome !== 'escalated' && openGates(setting, task).length > 0;
}

function whatIsOpen(task: TaskState, gate: Gate): string {
  const { started, ended, verdict, passed, findings } = task.gates[gate];
  if (passed) return 'The last one passed.';
  if (ended < started) return 'The last one has not reported; wait for it if it is still running.';
  if (verdict === 'pass' && gate === 'requirements') return 'The last one passed, and the tier asks for another.';
  if (verdict === 'pass') return 'Files changed after the last pass, and nobody has checked that.';
  if (findings.length === 0) return verdict ? 'It listed no findings.' : 'The last report held no verdict.';
  const more = findings.length - MOST_FINDINGS_SHOWN;
  return `Open findings:\n${formatFindings(findings.slice(0, MOST_FINDINGS_SHOWN))}${more > 0 ? `\nand ${more} more` : ''}`;
}

/** Why no round of this gate may start, with what it has left open. */
export function spentMessage(
  { task, cell }: TaskUpdate,
  gate: Gate,
  cause = whyNoRound(cell, task.gates, gate),
): string {
  return `${cause}. ${whatIsOpen(task, gate)}`;
}

function owedRequirements({ task, cell }: TaskUpdate): StaffedGate | undefined {
  const first = staffedGates(cell).find(({ gate }) => gate === 'requirements');
  return first && !task.gates.requirements.passed && !whyNoRound(cell, task.gates, first.gate) ? first : undefined;
}

/** Whether the adapter must run the requirements gate before the lead's change. */
export function awaitsRequirements(update: TaskUpdate, by: Actor | undefined): boolean {
  const { task, situation } = update;
  if (situation.gatesRunBy !== 'adapter' || by || situation.watch || task.haltedBy) return false;
  return owedRequirements(update) !== undefined && !needsConfirmation(situation, task);
}

/** No change is made while the requirements are being settled, or after a gate has failed for good. */
export function gateObjection(update: TaskUpdate, by: Actor | undefined): Objection | undefined {
  const { task, situation } = update;
  if (situation.gatesRunBy === 'run') return undefined;
  if (task.haltedBy) {
    const advice = 'Change nothing more. Give the user what is open, and let them decide.';
    return denial('rounds', `${spentMessage(update, task.haltedBy)}\n${advice}`);
  }
  const owed = owedRequirements(update);
  // A change that a person has just confirmed goes ahead. The gate is still owed at the finish.
  if (!owed || task.gates.requirements.started === 0) return undefined;
  // A host that runs its own team starts the author after the first pass, and only the lead can add a round.
  if (by && task.gates.requirements.verdict === 'pass') return undefined;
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

function escalate(update: TaskUpdate, event: FinishEvent, gate: Gate, cause?: string): Judgement {
  const message = `this work has NOT passed: ${spentMessage(update, gate, cause)}`;
  const most = update.task.outcome === 'escalated' ? 0 : 1;
  return {
    objection: remind(update, event, most, `${message}\nTell the user so, with what is open, then stop.`),
    effect: () => conclude(update, 'escalated', message),
  };
}

function demand(update: TaskUpdate, event: FinishEvent, open: StaffedGate[], repairs: boolean): Judgement {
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
    objection: remind(
      update,
      event,
      asks ? 1 : MOST_REMINDERS,
      `${owed}${repairs ? 'Repair these findings first. ' : ''}${how}${orAsk}`,
    ),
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
  if (task.haltedBy) return escalate(update, event, task.haltedBy);
  const next = nextGateStep(situation, task);
  if (next.kind === 'escalate') return escalate(update, event, next.gate, next.cause);
  if (next.kind !== 'done') return demand(update, event, openGates(situation, task), next.kind === 'repair');
  return { effect: () => conclude(update, task.waived ? 'waived' : 'done') };
}
