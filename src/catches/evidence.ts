import type { Policy } from '../policy/policy.js';
import { GATES, type Gate, isLight, TIERS, type Tier } from '../tiers.js';
import type { Catch, Evidence } from './evidence.schema.js';

export function catchKey({ run, runStartedAt, task }: Catch): string {
  return `${run}\0${runStartedAt}\0${task}`;
}

/** Evidence only grows: hosts overwrite archives and people delete them, and a catch stays true. */
export function addEvidence(saved: Evidence | undefined, policy: Policy, catchesOf: (gate: Gate) => Catch[]): Evidence {
  const gates: Evidence['gates'] = {};
  for (const gate of GATES) {
    const { tiers = [], catches = [] } = saved?.gates[gate] ?? {};
    const byKey = new Map([...catches, ...catchesOf(gate)].map((each) => [catchKey(each), each]));
    if (byKey.size === 0) continue;
    const hasGate = (tier: Tier): boolean => tiers.includes(tier) || policy.levels.tiers[tier].gates.includes(gate);
    gates[gate] = {
      // A catch in a light tier suggests that the task was under-graded, not that the tier needs a gate.
      tiers: TIERS.filter((tier) => !isLight(tier) && hasGate(tier)),
      catches: [...byKey]
        .sort(([a, first], [b, second]) => first.at - second.at || (a < b ? -1 : 1))
        .map(([, each]) => each),
    };
  }
  return { version: 1, gates };
}
