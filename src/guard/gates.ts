import type { Cell } from '../compose.js';
import { gatesLeft, type NextStep, nextStep, whyNoRound } from '../gates/engine.js';
import { formatFindings } from '../gates/report.js';
import type { Gate } from '../tiers.js';
import { cellOf, type StaffedGate, staffedGates } from './cells.js';
import { needsConfirmation } from './confirmation.js';
import type { Actor, Situation } from './events.js';
import { denial, type Objection } from './judgement.js';
import type { TaskState } from './task.js';
import type { TaskUpdate } from './update.js';
import { settledRating } from './work.js';

const MOST_FINDINGS_SHOWN = 15;

/** The cell whose gates the task's changes owe. */
function owedCell(setting: Pick<Situation, 'policy'>, task: TaskState): Cell {
  const tier = task.waived ? 'T0' : settledRating(setting, task).tier;
  const owed = cellOf(setting, { domain: task.domain, tier });
  return tier === task.tier ? owed : { ...owed, reviewPolicy: cellOf(setting, task).reviewPolicy };
}

/** The gates that the task's changes have not passed, in order. */
export function openGates(setting: Pick<Situation, 'policy'>, task: TaskState): StaffedGate[] {
  const cell = owedCell(setting, task);
  return staffedGates(cell).filter(({ gate }) => gatesLeft(cell, task.gates).includes(gate));
}

export function nextGateStep(setting: Pick<Situation, 'policy'>, task: TaskState): NextStep {
  return nextStep(owedCell(setting, task), task.gates);
}

export function whatIsOpen(task: TaskState, gate: Gate): string {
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
