import { reachable } from '../policy/graph.js';
import { lookUp, type Policy, resolved } from '../policy/policy.js';
import type { DomainFile, Step, WorkKind } from '../policy/policy.schema.js';
import { GATES, type Gate, type Tier } from '../tiers.js';

export interface PlannedTask {
  id: string;
  kind: WorkKind;
  subject: string;
  assignee: string;
  dependencies: string[];
}

export function isGate(kind: string): kind is Gate {
  return (GATES as readonly string[]).includes(kind);
}

/** The ids of the steps that each step waits for. */
export function predecessorsOf(steps: readonly Step[]): (id: string) => readonly string[] {
  const above = (index: number): string[] => steps.slice(Math.max(index - 1, 0), index).map(({ id }) => id);
  const table = new Map(steps.map((step, index) => [step.id, step.after ?? above(index)]));
  return (id) => table.get(id) ?? [];
}

export function runsAt(policy: Policy, step: Step, tier: Tier): boolean {
  if (step.tiers && !step.tiers.includes(tier)) return false;
  return !isGate(step.kind) || policy.levels.tiers[tier].gates.includes(step.kind);
}

export function roleFor(policy: Policy, domain: DomainFile, step: Step): string | undefined {
  return step.role ?? domain.roles.find((role) => lookUp(policy.roles, role)?.kind === step.kind);
}

/** The strategy's steps that run at this tier. A step that does not run hands its dependencies on. */
export function planSteps(policy: Policy, domain: DomainFile, tier: Tier): PlannedTask[] {
  const { steps } = resolved(policy.strategies, domain.strategy);
  const waitsFor = predecessorsOf(steps);
  const running = steps.filter((step) => runsAt(policy, step, tier));
  const ids = running.map(({ id }) => id);
  return running.map((step) => {
    const awaited = reachable(waitsFor(step.id), (id) => (ids.includes(id) ? [] : waitsFor(id)));
    return {
      id: step.id,
      kind: step.kind,
      subject: step.subject,
      assignee: roleFor(policy, domain, step) ?? '',
      dependencies: ids.filter((id) => awaited.has(id)),
    };
  });
}
