import { reachable } from '../policy/graph.js';
import { type Policy, resolved } from '../policy/policy.js';
import type { Capability, WorkKind } from '../policy/policy.schema.js';
import type { ModelsFile } from '../routing/models.schema.js';
import type { Gear, Tier } from '../tiers.js';
import { isGate, type PlannedTask } from './steps.js';

export type Host = keyof ModelsFile['hosts'];

export interface Member {
  /** The id of the member's role. */
  name: string;
  kind: WorkKind;
  gear: Gear;
  model: string;
  /** All that the member may do; each host turns it into its own tool names. */
  toolPolicy: Capability[];
}

/** The model of a gear: the host's own name for it if the models file gives one, else the gear's first. */
export function modelFor({ hosts, gears }: ModelsFile, gear: Gear, host?: Host): string {
  return (host && hosts[host]?.[gear]) ?? gears[gear][0]?.model ?? gear;
}

export function capabilitiesOf(policy: Policy, role: string): Capability[] {
  const suites = reachable(resolved(policy.roles, role).suites, (id) => resolved(policy.suites, id).includes ?? []);
  return [...new Set([...suites].flatMap((id) => resolved(policy.suites, id).capabilities))].sort();
}

/** One member for each role that has a task. A role's own gear only ever raises the tier's. */
export function planMembers(policy: Policy, tasks: readonly PlannedTask[], tier: Tier): Member[] {
  const level = policy.levels.tiers[tier];
  return [...new Set(tasks.map(({ assignee }) => assignee))].map((name) => {
    const role = resolved(policy.roles, name);
    const holdsGate = tasks.some((task) => task.assignee === name && isGate(task.kind));
    const gear = [level.gear, role.gear, holdsGate && level.gateGear].includes('slow') ? 'slow' : 'fast';
    const toolPolicy = capabilitiesOf(policy, name).filter((capability) => tier !== 'T0' || capability !== 'write');
    return { name, kind: role.kind, gear, model: modelFor(policy.models, gear), toolPolicy };
  });
}
