import { reachable } from '../policy/graph.js';
import { type Policy, resolved } from '../policy/policy.js';
import type { Capability, WorkKind } from '../policy/policy.schema.js';
import type { ModelsFile } from '../routing/models.schema.js';
import { type Gear, recordOf, type Tier } from '../tiers.js';
import { isGate, type PlannedTask } from './steps.js';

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
export function modelFor({ hosts, gears }: ModelsFile, gear: Gear, host?: string): string {
  return (host && hosts[host]?.[gear]) ?? gears[gear][0]?.model ?? gear;
}

const CAPABILITIES: readonly Capability[] = ['read', 'shell', 'web', 'write'];
const grantsBySuites = new WeakMap<Policy['suites'], Record<Capability, Set<string>>>();

/** The suites that give each capability, themselves or by inclusion. Found once, as every cell asks. */
function grantsOf(suites: Policy['suites']): Record<Capability, Set<string>> {
  const known = grantsBySuites.get(suites);
  if (known) return known;
  const ids = Object.keys(suites);
  const includers = new Map(ids.map((id): [string, string[]] => [id, []]));
  for (const id of ids) for (const included of resolved(suites, id).includes ?? []) includers.get(included)?.push(id);
  const grants = recordOf(CAPABILITIES, (capability) =>
    reachable(
      ids.filter((id) => resolved(suites, id).capabilities.includes(capability)),
      (id) => includers.get(id) ?? [],
    ),
  );
  grantsBySuites.set(suites, grants);
  return grants;
}

function capabilitiesOf(policy: Policy, role: string): Capability[] {
  const grants = grantsOf(policy.suites);
  const { suites } = resolved(policy.roles, role);
  return CAPABILITIES.filter((capability) => suites.some((id) => grants[capability].has(id)));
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
