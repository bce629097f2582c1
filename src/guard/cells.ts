import { type Cell, composeCell } from '../compose.js';
import type { Member } from '../planning/members.js';
import { lookUp } from '../policy/policy.js';
import { remembered } from '../remember.js';
import type { Gate, Tier } from '../tiers.js';
import type { Situation } from './events.js';
import type { TaskState } from './task.js';

const cellsOfDomain = remembered((policy: Situation['policy'], domain) => {
  const cells: Partial<Record<Tier, Cell>> = {};
  return (tier: Tier): Cell => {
    cells[tier] ??= composeCell(policy, domain, tier);
    return cells[tier];
  };
});

/** A domain that has left the policy since the task began gives way to the default. */
export function cellOf(
  { policy }: Pick<Situation, 'policy'>,
  { domain, tier }: Pick<TaskState, 'domain' | 'tier'>,
): Cell {
  return cellsOfDomain(policy, lookUp(policy.domains, domain) ? domain : policy.levels.defaultDomain)(tier);
}

/** A raised task keeps the team and the budget of its earlier tier until a person confirms it. */
export function grantedTier({ raised, words, tier }: TaskState): Tier {
  return raised && !words.confirmed ? raised.from : tier;
}

export interface StaffedGate {
  gate: Gate;
  member: Member;
}

/** The cell's gates in order, each with the member that holds it. */
export function staffedGates({ gates, tasks, members }: Cell): StaffedGate[] {
  return gates.flatMap((gate) => {
    const assignee = tasks.find(({ kind }) => kind === gate)?.assignee;
    const member = members.find(({ name }) => name === assignee);
    return member ? [{ gate, member }] : [];
  });
}

/** The gates that judge a change once it is made. */
export function closingGates(cell: Cell): StaffedGate[] {
  return staffedGates(cell).filter(({ gate }) => gate !== 'requirements');
}
