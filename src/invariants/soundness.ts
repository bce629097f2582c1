import { compose } from '../compose.js';
import type { PolicySource } from '../policy/policy.js';
import { adopted } from './baseline.js';
import { distinctFaults, type Fault, type Invariant } from './check.js';
import { gatesStaffed } from './gates.js';
import { references } from './references.js';
import { floors, validRounds } from './rounds.js';

/** What must hold before a policy can be composed at all. */
export const PRECONDITIONS: readonly Invariant<PolicySource>[] = [references, adopted];

export function findUnmet(source: PolicySource): Fault[] {
  return PRECONDITIONS.flatMap((check) => check.run(source).faults);
}

/** Why no command may act on this policy: it does not compose, or gives cells that a host cannot run safely. */
export function findUnsound(source: PolicySource): Fault[] {
  const unmet = findUnmet(source);
  if (unmet.length > 0) return unmet;
  const subject = { ...source, composition: compose(source.policy) };
  return distinctFaults([validRounds, floors, gatesStaffed].flatMap((check) => check.run(subject).faults));
}
