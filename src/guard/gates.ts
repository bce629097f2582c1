import type { Cell } from '../compose.js';
import { type Gate, lowerTier } from '../tiers.js';
import type { FinishEvent, Situation } from './events.js';
import type { Outcome } from './ledger-entries.js';
import { formatFindings } from './review.js';
import { cellOf, closingGates, type StaffedGate, type Step } from './step.js';
import type { TaskState } from './task.js';
import { endsWithQuestion } from './wording.js';

const MOST_REMINDERS = 2;
const MOST_FINDINGS_SHOWN = 15;

export function roundLimit({ reviewPolicy }: Cell, gate: Gate): number {
  return gate === 'requirements' ? reviewPolicy.requirementsMaxRounds : reviewPolicy.codeMaxRounds;
}

export interface OpenGate extends StaffedGate {
  /** No further round may start. */
  spent: boolean;
}

/** The gates that the task's changes have not passed, in order. */
export function openGates(setting: Pick<Situation, 'policy'>, task: TaskState): OpenGate[] {
  if (task.changedAt === undefined || task.waived) return [];
  const tier = lowerTier(task.changedAt, task.tier);
  return closingGates(cellOf(setting, { ...task, tier })).flatMap(({ gate, member }) => {
    const { passed, started, verdict } = task.gates[gate];
    const spent = verdict === 'reject' || started >= roundLimit(cellOf(setting, task), gate);
    return passed ? [] : [{ gate, member, spent }];
  });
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

export function spentMessage({ task, cell }: Step, gate: Gate): string {
  const limit = roundLimit(cell, gate);
  const cause =
    task.gates[gate].verdict === 'reject'
      ? `the ${gate} rejected the work`
      : `${task.tier} allows ${limit} ${gate} round${limit === 1 ? '' : 's'}, and none is left`;
  return `${cause}. ${whatIsOpen(task, gate)}`;
}

function conclude(step: Step, outcome: Outcome): void {
  step.task.outcome = outcome;
  step.record({ kind: 'finish', outcome });
}

/** Keeps the lead at work, but only so often: an agent that will not comply ends, and the user is told. */
function reminds(step: Step, event: FinishEvent, most: number, reason: string): boolean {
  if (event.final || step.task.reminders >= most) return false;
  step.task.reminders++;
  return step.deny('gate-owed', reason);
}

function escalate(step: Step, event: FinishEvent, gate: Gate): void {
  const message = `this work has NOT passed: ${spentMessage(step, gate)}`;
  if (
    step.task.outcome !== 'escalated' &&
    reminds(step, event, 1, `${message}\nTell the user so, with what is open, then stop.`)
  )
    return;
  step.tell(message);
  conclude(step, 'escalated');
}

function demand(step: Step, event: FinishEvent, { gate, member }: OpenGate): void {
  const { task, situation } = step;
  const { started } = task.gates[gate];
  const owed = `this ${task.tier} change has not passed its independent ${gate}.${started > 0 ? ` ${whatIsOpen(task, gate)}\n` : ' '}`;
  if (reminds(step, event, MOST_REMINDERS, `${owed}${situation.howToRun(gate, member, situation.policy)}`)) return;
  const waiver = step.cell.needsConfirmation ? '' : `, or waive it with "tiergate confirm ${task.id} --waive"`;
  step.tell(`${owed}Tell the agent to go on${waiver}.`);
  conclude(step, 'unreviewed');
}

export function onFinish(step: Step, event: FinishEvent): void {
  const { task, situation } = step;
  delete task.pausedFor;
  if (event.membersAtWork) {
    task.pausedFor = 'members';
    return;
  }
  const open = openGates(situation, task);
  const spent = open.find((gate) => gate.spent);
  if (spent) escalate(step, event, spent.gate);
  else if (open[0]) demand(step, event, open[0]);
  else {
    if (task.paths.length === 0 && endsWithQuestion(event.lastMessage ?? '')) task.pausedFor = 'answer';
    conclude(step, task.waived ? 'waived' : 'done');
  }
}
