import type { Cell } from '../compose.js';
import { whyNoRound } from '../gates/engine.js';
import { isGate } from '../planning/steps.js';
import type { Gate } from '../tiers.js';
import { cellOf, grantedTier } from './cells.js';
import type { Actor } from './events.js';
import { spentMessage } from './gates.js';
import { denial, type Objection } from './judgement.js';
import type { TeamMember } from './task.js';
import type { TaskUpdate } from './update.js';

/** Members that only read take no seat, and have this limit of their own. */
const MOST_READERS = 8;

function onlyReads({ work, standing, parallel }: TeamMember): boolean {
  return (work === 'research' && !standing) || parallel === true;
}

function grantedCell({ task, situation }: TaskUpdate): Cell {
  return cellOf(situation, { domain: task.domain, tier: grantedTier(task) });
}

/** A gate takes one seat however many rounds it has, and those still to come keep theirs, or the task could not end. */
function seatsTaken(cell: Cell, all: readonly TeamMember[]): number {
  const members = all.filter((member) => !onlyReads(member));
  const seated = members.filter(({ work, standing }) => standing || !isGate(work));
  const gates = new Set([...members.map(({ work }) => work), ...cell.gates]);
  for (const { work } of seated) gates.delete(work);
  return seated.length + gates.size;
}

export function limitObjection(update: TaskUpdate, joining: TeamMember[], rounds: Gate[]): Objection | undefined {
  const { task, cell } = update;
  const unwanted = [...joining.map(({ work }) => work).filter(isGate), ...rounds].find(
    (gate) => !cell.gates.includes(gate),
  );
  if (unwanted && !task.reviewAsked) {
    return denial(
      'no-quality-task',
      `a ${task.tier} task has no ${unwanted} step unless the user asks for one. Check the work yourself and go on.`,
    );
  }
  const over = rounds.find((gate) => whyNoRound(cell, task.gates, gate));
  if (over) {
    update.tell(spentMessage(update, over));
    return denial(
      'rounds',
      `${spentMessage(update, over)}\nStart no more of them. Give the user what is open, and do not call it a pass.`,
    );
  }
  if (joining.some(onlyReads) && [...task.members, ...joining].filter(onlyReads).length > MOST_READERS) {
    return denial('team-size', `a task has at most ${MOST_READERS} members that only read. Do the rest yourself.`);
  }
  return seatObjection(update, [...task.members, ...joining]);
}

function seatObjection(update: TaskUpdate, team: readonly TeamMember[]): Objection | undefined {
  const { task, cell } = update;
  const granted = grantedCell(update);
  if (seatsTaken(granted, team) <= Math.max(granted.maxTeam, seatsTaken(granted, task.members))) return undefined;
  const kept = cell.gates.length > 0 ? `, with a place kept for each gate (${cell.gates.join(', ')})` : '';
  const advice = 'Do the rest yourself, or give it to a member that you already have.';
  return denial('team-size', `this ${task.tier} task has at most ${granted.maxTeam} members${kept}. ${advice}`);
}

/** An explorer that starts to write needs a seat after all. */
export function seatWriter(update: TaskUpdate, { id }: Actor): Objection | undefined {
  const { task } = update;
  const explorer = task.members.find(({ names, work }) => names.includes(id) && work === 'research');
  if (!explorer) return undefined;
  const team = task.members.map((member) => (member === explorer ? { ...member, work: 'work' as const } : member));
  const objection = seatObjection(update, team);
  if (!objection) task.members = team;
  return objection;
}
