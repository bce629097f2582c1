import { suggestName } from '../input/nearest.js';
import { predecessorsOf, roleFor, runsAt } from '../planning/steps.js';
import { findCycle } from '../policy/graph.js';
import { type Collection, lookUp, type Policy, type PolicySource } from '../policy/policy.js';
import { referencesOf, SINGULAR } from '../policy/references.js';
import { TIERS } from '../tiers.js';
import { examineEach, type Fault, type Invariant } from './check.js';

function* stepFaults({ policy, locate }: PolicySource): Generator<Fault> {
  for (const [strategy, { steps }] of Object.entries(policy.strategies)) {
    const ids = steps.map(({ id }) => id);
    const keys = ids.map((id) => id.toLowerCase().replaceAll('_', '-'));
    for (const [index, step] of steps.entries()) {
      const path = ['strategies', strategy, 'steps', index];
      if (keys.indexOf(keys[index] ?? '') < index) {
        yield { ...locate([...path, 'id']), cause: `duplicate step id "${step.id}"`, remedy: 'Rename one of them.' };
      }
      for (const [place, awaited] of (step.after ?? []).entries()) {
        if (ids.includes(awaited)) continue;
        const cause = `step "${step.id}" waits for unknown step "${awaited}"`;
        yield { ...locate([...path, 'after', place]), cause, remedy: suggestName(awaited, ids) };
      }
    }
    const cycle = findCycle(ids, predecessorsOf(steps));
    if (!cycle) continue;
    yield {
      ...locate(['strategies', strategy, 'steps', ids.indexOf(cycle[0] ?? '')]),
      cause: `steps wait for each other in a cycle: ${cycle.join(' → ')}`,
      remedy: 'Remove one of the waits. A step with no "after" waits for the step above it.',
    };
  }
}

/** Only suites in use count: `audit --prune` must be able to load a dead cycle in order to remove it. */
function* suiteCycle({ policy, locate }: PolicySource): Generator<Fault> {
  const staffed = Object.values(policy.domains).flatMap((domain) => [
    ...domain.roles,
    ...(lookUp(policy.strategies, domain.strategy)?.steps ?? []).flatMap(({ role }) => role ?? []),
  ]);
  const inUse = staffed.flatMap((role) => lookUp(policy.roles, role)?.suites ?? []);
  const cycle = findCycle(inUse, (suite) => lookUp(policy.suites, suite)?.includes ?? []);
  if (!cycle) return;
  yield {
    ...locate(['suites', cycle[0] ?? '', 'includes']),
    cause: `suites include each other in a cycle: ${cycle.join(' → ')}`,
    remedy: 'Remove one of the includes.',
  };
}

function* unstaffedSteps({ policy, locate }: PolicySource): Generator<Fault> {
  for (const [id, domain] of Object.entries(policy.domains)) {
    // An unknown role is reported by itself, and is the likelier cause.
    if (domain.roles.some((role) => !lookUp(policy.roles, role))) continue;
    for (const step of lookUp(policy.strategies, domain.strategy)?.steps ?? []) {
      if (roleFor(policy, domain, step) || !TIERS.some((tier) => runsAt(policy, step, tier))) continue;
      const candidates = Object.keys(policy.roles).filter((role) => policy.roles[role]?.kind === step.kind);
      yield {
        ...locate(['domains', id, 'roles']),
        cause: `domain "${id}" has no role of kind "${step.kind}" for step "${step.id}" of strategy "${domain.strategy}"`,
        remedy: `Add such a role to its roles${candidates[0] ? `, for example "${candidates[0]}"` : ''}.`,
      };
    }
  }
}

function unknown(policy: Policy, collection: Collection, id: string): Pick<Fault, 'cause' | 'remedy'> {
  return { cause: `unknown ${SINGULAR[collection]} "${id}"`, remedy: suggestName(id, Object.keys(policy[collection])) };
}

export const references: Invariant<PolicySource> = {
  id: 'references',
  claim: 'every reference resolves, with no cycle',
  run(source) {
    const { policy, locate } = source;
    const { examined, faults } = examineEach(referencesOf(policy), ({ path, collection, id }) =>
      Object.hasOwn(policy[collection], id) ? [] : [{ ...locate(path), ...unknown(policy, collection, id) }],
    );
    return { examined, faults: [...faults, ...stepFaults(source), ...suiteCycle(source), ...unstaffedSteps(source)] };
  },
};
