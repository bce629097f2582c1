import { isGate } from '../planning/steps.js';
import { lookUp, type Policy } from '../policy/policy.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate, Gear } from '../tiers.js';
import { cellOf, closingGates } from './cells.js';
import { awaitsLateConfirmation, requireConfirmation } from './confirmation.js';
import { takeOverDebt } from './debt.js';
import type { Actor, Assignment, ResumeEvent, SpawnEvent, TeamEvent } from './events.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import { limitObjection } from './seats.js';
import type { TeamMember } from './task.js';
import type { TaskUpdate } from './update.js';
import { lookAtWork } from './work.js';
import { workNamedBy } from './work-names.js';

/** The policy's role that an agent type names: `reviewer`, `tiergate-reviewer` or `tiergate-engineer-slow`. */
function roleNamed(policy: Policy, type: string): string | undefined {
  const bare = type.replace(/^tiergate-/, '');
  return [bare, bare.replace(/-slow$/, '')].find((name) => lookUp(policy.roles, name));
}

export function workOf(policy: Policy, { work, role = '', title = '', name = '' }: Assignment): WorkKind {
  const declared = lookUp(policy.roles, roleNamed(policy, role) ?? '')?.kind;
  const named = [title, name].flatMap((label) => workNamedBy(label) ?? []);
  return work ?? declared ?? workNamedBy(role) ?? named.find(isGate) ?? named[0] ?? 'work';
}

export function workDoneBy({ task, situation }: TaskUpdate, { id, role }: Actor): WorkKind {
  return task.members.find(({ names }) => names.includes(id))?.work ?? workOf(situation.policy, { role });
}

/** The verification or review gate that this member holds in the task, if any. */
export function gateHeldBy(update: TaskUpdate, actor: Actor): Gate | undefined {
  const work = workDoneBy(update, actor);
  return closingGates(update.cell).find(({ gate }) => gate === work)?.gate;
}

/** The member's planned gear. A failed round is evidence that the fast one is not enough. */
function gearOf({ cell, task, situation }: TaskUpdate, { role = '', work }: TeamMember): Gear {
  if (Object.values(task.gates).some(({ verdict }) => verdict === 'needs_revision')) return 'slow';
  const name = roleNamed(situation.policy, role);
  const planned = cell.members.find((member) => member.name === name) ?? cell.members.find(({ kind }) => kind === work);
  return planned?.gear ?? cell.gear;
}

function roundsOf(members: readonly TeamMember[]): Gate[] {
  return members.flatMap(({ work, busy, parallel }) => (busy && !parallel && isGate(work) ? work : []));
}

/** A round judges the work as it is when the round starts, and work that has turned out to be T3 is confirmed first. */
function startObjection(
  update: TaskUpdate,
  call: string,
  starting: TeamMember[],
  joining: TeamMember[],
): Objection | undefined {
  const rounds = roundsOf(starting);
  if (rounds.length > 0) {
    lookAtWork(update);
    takeOverDebt(update);
  }
  const overLimit = limitObjection(update, joining, rounds);
  if (overLimit || rounds.length === 0 || !awaitsLateConfirmation(update)) return overLimit;
  return requireConfirmation(update, { call, role: starting[0]?.role });
}

export function onSpawn(update: TaskUpdate, { call, members }: Omit<SpawnEvent, 'kind'>): Judgement {
  const { task, situation } = update;
  // The same hook may be installed twice, for the user and for the project.
  if (task.members.some((member) => member.call === call)) return {};
  const joining: TeamMember[] = [];
  for (const each of members) {
    const { name, role, idle, queued } = each;
    const named = workOf(situation.policy, each);
    // A task that changes nothing has only explorers.
    const work = named === 'work' && task.tier === 'T0' && !idle ? 'research' : named;
    const joinsRound = [...task.members, ...joining].some((other) => other.busy && other.work === work);
    const parallel = (work === 'review' && task.reviewAsked && !idle && !queued && joinsRound) || undefined;
    joining.push({
      call,
      names: name ? [name] : [],
      role,
      work,
      busy: !idle,
      standing: idle,
      identified: queued,
      parallel,
    });
  }
  const effect = (): void => {
    task.members.push(...joining);
    for (const gate of roundsOf(joining)) task.gates[gate].started++;
    for (const { work, role } of joining) update.record({ kind: 'spawn', work, role });
    if (joining[0]) update.decision.gear = gearOf(update, joining[0]);
  };
  return { objection: startObjection(update, call, joining, joining), effect };
}

export function onResume(update: TaskUpdate, { call, name }: ResumeEvent): Judgement {
  const member = update.task.members.findLast(({ names }) => names.includes(name));
  if (!member) return onSpawn(update, { call, members: [{ name }] });
  if (member.busy) return {};
  const woken = [{ ...member, busy: true, parallel: false }];
  const effect = (): void => {
    Object.assign(member, { busy: true, outdated: false, parallel: false });
    for (const gate of roundsOf(woken)) update.task.gates[gate].started++;
    update.record({ kind: 'spawn', work: member.work, role: member.role, resumed: true });
  };
  return { objection: startObjection(update, call, woken, []), effect };
}

/** A profile carries the tier's rounds and models into the host, which otherwise runs on its own defaults. */
export function onTeam(update: TaskUpdate, { call, profile, offered }: TeamEvent): Judgement {
  const { task } = update;
  const ofTier = offered.filter(({ tier }) => tier === task.tier);
  const ofDomain = ofTier.filter(({ domain }) => domain === task.matches?.[0]?.domain);
  const fitting = ofDomain.length > 0 ? ofDomain : ofTier;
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

/** No host reports a member that was killed, or whose start was refused. Its round or its seat is given back. */
export function forgetUnreported({ task }: TaskUpdate): void {
  const lost = task.members.filter(({ busy }) => busy);
  for (const gate of roundsOf(lost))
    task.gates[gate].started = Math.max(task.gates[gate].started - 1, task.gates[gate].ended);
  task.members = task.members.filter(({ busy, work, identified }) => !busy || (identified && !isGate(work)));
  for (const member of task.members) Object.assign(member, { busy: false, report: undefined });
}

/** Gives back the seats and rounds of a call that started nothing. */
export function release({ task }: TaskUpdate, call: string): void {
  const unstarted = task.members.filter((member) => member.call === call);
  for (const gate of roundsOf(unstarted)) task.gates[gate].started--;
  task.members = task.members.filter((member) => member.call !== call);
}
