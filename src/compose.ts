import { type Member, modelFor, planMembers } from './planning/members.js';
import { composeRounds, type Rounds } from './planning/rounds.js';
import { ruleText } from './planning/rule-text.js';
import { type PlannedTask, planSteps } from './planning/steps.js';
import { type Policy, resolved } from './policy/policy.js';
import { GATES, type Gate, type Gear, type ReviewPolicy, ROUND_FIELDS, recordOf, TIERS, type Tier } from './tiers.js';

/** How one domain works at one tier. */
export interface Cell extends Rounds {
  gates: Gate[];
  gear: Gear;
  model: string;
  needsConfirmation: boolean;
  maxTeam: number;
  deliverables: string[];
  members: Member[];
  tasks: PlannedTask[];
  /** The text that the lead agent is given. */
  rules: string;
}

export interface ComposedDomain {
  /** The usual tier. It picks the headline `reviewPolicy`, and never changes a task's grade. */
  tier: Tier;
  before: ReviewPolicy;
  reviewPolicy: ReviewPolicy;
  tiers: Record<Tier, Cell>;
}

export interface Composition {
  version: 1;
  domains: Record<string, ComposedDomain>;
  /** The roles that some cell staffs. */
  roles: Record<string, { description: string; prompt: string }>;
}

export function composeCell(policy: Policy, domainId: string, tier: Tier): Cell {
  const level = policy.levels.tiers[tier];
  const domain = resolved(policy.domains, domainId);
  const rounds = composeRounds(policy, domainId, tier);
  const gates = GATES.filter((gate) => level.gates.includes(gate));
  const tasks = planSteps(policy, domain, tier);
  return {
    ...rounds,
    gates,
    gear: level.gear,
    model: modelFor(policy.models, level.gear),
    needsConfirmation: level.confirm,
    maxTeam: level.maxTeam,
    deliverables: level.deliverables,
    members: planMembers(policy, tasks, tier),
    tasks,
    rules: ruleText(tier, { ...level, gates }, rounds.reviewPolicy, domain.guidance),
  };
}

function composeDomain(policy: Policy, id: string): ComposedDomain {
  const { tier } = resolved(policy.domains, id);
  const baseline = resolved(policy.baseline.domains, id);
  const tiers = recordOf(TIERS, (each) => composeCell(policy, id, each));
  return {
    tier,
    before: recordOf(ROUND_FIELDS, (field) => baseline[field]),
    reviewPolicy: tiers[tier].reviewPolicy,
    tiers,
  };
}

/** Every domain at every tier. The order of keys in the policy's files has no effect on the result. */
export function compose(policy: Policy): Composition {
  const domains = recordOf(Object.keys(policy.domains), (id) => composeDomain(policy, id));
  const staffed = new Set(cellsOf({ domains }).flatMap(({ cell }) => cell.members.map(({ name }) => name)));
  const roles = recordOf([...staffed].sort(), (name) => {
    const { description, prompt } = resolved(policy.roles, name);
    return { description: description.trim(), prompt: prompt.trim() };
  });
  return { version: 1, domains, roles };
}

export interface PlacedCell {
  domain: string;
  tier: Tier;
  cell: Cell;
}

export function cellsOf({ domains }: Pick<Composition, 'domains'>): PlacedCell[] {
  return Object.entries(domains).flatMap(([domain, { tiers }]) =>
    TIERS.map((tier) => ({ domain, tier, cell: tiers[tier] })),
  );
}
