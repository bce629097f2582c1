import type { Cell } from '../compose.js';
import { whyNoRound } from '../gates/engine.js';
import { isGate } from '../planning/steps.js';
import { lookUp, type Policy } from '../policy/policy.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate, Gear } from '../tiers.js';
import { cellOf, closingGates } from './cells.js';
import { requireConfirmation } from './confirmation.js';
import type { Actor, Assignment, ResumeEvent, SpawnEvent, TeamEvent } from './events.js';
import { spentMessage } from './gates.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import type { TeamMember } from './task.js';
import type { TaskUpdate } from './update.js';
import { workNamedBy } from './wording.js';

/** The policy's role that an agent type names: `reviewer`, `tiergate-reviewer` or `tiergate-engineer-slow`. */
function roleNamed(policy: Policy, type: string): string | undefined {
  const bare = type.replace(/^tiergate-/, '');
  return [bare, bare.replace(/-slow$/, '')].find((name) => lookUp(policy.roles, name));
}

export function workOf(policy: Policy, { work, role = '', title = '', name = '' }: Assignment): WorkKind {
  const declared = lookUp(policy.roles, roleNamed(policy, role) ?? '')?.kind;
  return work ?? declared ?? workNamedBy(role) ?? workNamedBy(title) ?? workNamedBy(name) ?? 'work';
}

/** The verification or review gate that this member holds in the task, if any. */
export function gateHeldBy(update: TaskUpdate, { id, role }: Actor): Gate | undefined {
  const work =
    update.task.members.find(({ names }) => names.includes(id))?.work ?? workOf(update.situation.policy, { role });
  return closingGates(update.cell).find(({ gate }) => gate === work)?.gate;
}

/** A gate takes one seat however many rounds it has, and those still to come keep theirs, or the task could not end. */
function seatsTaken(cell: Cell, members: readonly TeamMember[]): number {
  const seated = members.filter(({ work, standing }) => standing || !isGate(work));
  const gates = new Set([...members.map(({ work }) => work), ...cell.gates]);
  for (const { work } of seated) gates.delete(work);
  return seated.length + gates.size;
}

function limitObjection(update: TaskUpdate, joining: TeamMember[], rounds: Gate[]): Objection | undefined {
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
  const seats = seatsTaken(cell, [...task.members, ...joining]);
  if (seats <= Math.max(cell.maxTeam, seatsTaken(cell, task.members))) return undefined;
  const kept = cell.gates.join(', ');
  return denial(
    'team-size',
    `a ${task.tier} task has at most ${cell.maxTeam} members${kept && `, with a place kept for each gate (${kept})`}. Do the rest yourself, or give it to a member that you already have.`,
  );
}

/** The member's planned gear. A failed round is evidence that the fast one is not enough. */
function gearOf({ cell, task, situation }: TaskUpdate, { role = '', work }: TeamMember): Gear {
  if (Object.values(task.gates).some(({ verdict }) => verdict === 'needs_revision')) return 'slow';
  const name = roleNamed(situation.policy, role);
  const planned = cell.members.find((member) => member.name === name) ?? cell.members.find(({ kind }) => kind === work);
  return planned?.gear ?? cell.gear;
}

function roundsOf(members: readonly TeamMember[]): Gate[] {
  return members.flatMap(({ work, busy }) => (busy && isGate(work) ? work : []));
}

export function onSpawn(update: TaskUpdate, { call, members }: Omit<SpawnEvent, 'kind'>): Judgement {
  const { task, situation } = update;
  // The same hook may be installed twice, for the user and for the project.
  if (task.members.some((member) => member.call === call)) return {};
  const joining = members.map((each): TeamMember => {
    const { name, role, idle, queued } = each;
    const work = workOf(situation.policy, each);
    return { call, names: name ? [name] : [], role, work, busy: !idle, standing: idle, identified: queued };
  });
  const effect = (): void => {
    // No confirmation is asked here: the member's own writes and commands come before the guard too.
    task.members.push(...joining);
    for (const gate of roundsOf(joining)) task.gates[gate].started++;
    for (const { work, role } of joining) update.record({ kind: 'spawn', work, role });
    if (joining[0]) update.decision.gear = gearOf(update, joining[0]);
  };
  return { objection: limitObjection(update, joining, roundsOf(joining)), effect };
}

export function onResume(update: TaskUpdate, { call, name }: ResumeEvent): Judgement {
  const member = update.task.members.findLast(({ names }) => names.includes(name));
  if (!member) return onSpawn(update, { call, members: [{ name }] });
  if (member.busy) return {};
  const rounds = roundsOf([{ ...member, busy: true }]);
  const effect = (): void => {
    Object.assign(member, { busy: true, outdated: false });
    for (const gate of rounds) update.task.gates[gate].started++;
    update.record({ kind: 'spawn', work: member.work, role: member.role, resumed: true });
  };
  return { objection: limitObjection(update, [], rounds), effect };
}

/** A profile carries the tier's rounds and models into the host, which otherwise runs on its own defaults. */
export function onTeam(update: TaskUpdate, { call, profile, offered }: TeamEvent): Judgement {
  const { task } = update;
  const fitting = offered.filter(({ tier }) => tier === task.tier);
  const chosen = fitting.find(({ name }) => name === profile?.trim());
  if (!chosen) {
    const names = fitting.map(({ name }) => `"${name}"`).join(' or ');
    const advice = names
      ? `Create it with profile ${names}, and no inline plan.`
      : 'This tier has none: do the work without a team.';
    return { objection: denial('profile', `a team for this ${task.tier} task needs its tier's profile. ${advice}`) };
  }
  const unconfirmed = requireConfirmation(update, { call });
  if (unconfirmed) return { objection: unconfirmed };
  task.domain = chosen.domain;
  const newcomers = cellOf(update.situation, task).members.filter(
    ({ name }) => !task.members.some(({ names }) => names.includes(name)),
  );
  return onSpawn(update, {
    call,
    members: newcomers.map(({ name, kind }) => ({ name, role: name, work: kind, idle: true })),
  });
}

export function onSwarm({ task, cell }: TaskUpdate): Judgement {
  const reason = `a workflow can start any number of agents, and a ${task.tier} task has at most ${cell.maxTeam}. Start them one by one.`;
  return { objection: denial('team-size', reason) };
}

/** Gives back the seats and rounds of a call that started nothing. */
export function release({ task }: TaskUpdate, call: string): void {
  const unstarted = task.members.filter((member) => member.call === call);
  for (const gate of roundsOf(unstarted)) task.gates[gate].started--;
  task.members = task.members.filter((member) => member.call !== call);
}
