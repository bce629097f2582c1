import type { KeyPath } from '../input/validate.js';
import { lookUp, resolved } from '../policy/policy.js';
import { HOST_DEFAULT_ROUNDS, ROUND_FIELDS, type RoundField } from '../tiers.js';
import { raiseCommand } from './baseline.js';
import { cellCheck, type NamedCell } from './cells.js';
import type { Invariant, Subject } from './check.js';

const COMPOSER_FAULT = 'Compose again. If this stays, the composer is at fault: please report it.';

/** The min rule again, from the source and on purpose apart from the composer's, which it must agree with. */
function lightestTerm({ domain, tier }: NamedCell, field: RoundField, { policy }: Subject): [number, KeyPath] {
  const cap = policy.levels.tiers[tier].cap[field];
  const declared = resolved(policy.domains, domain).reviewPolicy?.[field] ?? HOST_DEFAULT_ROUNDS[field];
  const least = Math.min(cap, declared, resolved(policy.baseline.domains, domain)[field]);
  if (least === cap) return [least, ['levels', 'tiers', tier, 'cap', field]];
  if (least === declared) return [least, ['domains', domain, 'reviewPolicy', field]];
  return [least, ['baseline', 'domains', domain, field]];
}

export const coverage: Invariant = {
  id: 'coverage',
  claim: 'every domain has rounds for every tier',
  run({ policy, composition, locate }) {
    const ids = [...new Set([...Object.keys(policy.domains), ...Object.keys(composition.domains)])];
    const matches = (id: string): boolean => {
      const [source, composed] = [lookUp(policy.domains, id), lookUp(composition.domains, id)];
      if (!source || composed?.tier !== source.tier) return false;
      return ROUND_FIELDS.every((f) => composed.reviewPolicy[f] === composed.tiers[source.tier].reviewPolicy[f]);
    };
    const faults = ids
      .filter((id) => !matches(id))
      .map((id) => ({
        ...locate(['domains', id]),
        cause: `the composition does not match the source of domain "${id}"`,
        remedy: COMPOSER_FAULT,
      }));
    return { examined: ids.length, faults };
  },
};

export const minRule = cellCheck(
  'min-rule',
  'no domain gets more rounds than it declares, its tier allows, or its baseline',
  function* (placed, subject) {
    for (const field of ROUND_FIELDS) {
      const [least, path] = lightestTerm(placed, field, subject);
      const emitted = placed.cell.reviewPolicy[field];
      if (emitted === least) continue;
      const cause = `${placed.name} has ${field} ${emitted}, but the min of its terms is ${least}`;
      yield { ...subject.locate(path), cause, remedy: COMPOSER_FAULT };
    }
  },
);

export const validRounds = cellCheck(
  'valid-rounds',
  'rounds are whole numbers from 1, and no minimum is above its maximum',
  function* (placed, subject) {
    const { name, cell } = placed;
    for (const field of ROUND_FIELDS) {
      const value = cell.reviewPolicy[field];
      if (Number.isInteger(value) && value >= 1) continue;
      yield {
        ...subject.locate(lightestTerm(placed, field, subject)[1]),
        cause: `${name} has ${field} ${value}, which hosts reject`,
        remedy: 'Use a whole number from 1. For no review, leave the gate out.',
      };
    }
    const { requirementsMinRounds: fewest, requirementsMaxRounds: most } = cell.reviewPolicy;
    if (fewest <= most) return;
    yield {
      ...subject.locate(lightestTerm(placed, 'requirementsMaxRounds', subject)[1]),
      cause: `${name} has requirementsMinRounds ${fewest} above requirementsMaxRounds ${most}`,
      remedy: 'Lower the min or raise the max.',
    };
  },
);

export const floors = cellCheck(
  'floors',
  "no domain gets fewer rounds than its tier's floor",
  function* (placed, subject) {
    const { floor } = subject.policy.levels.tiers[placed.tier];
    for (const field of ROUND_FIELDS) {
      const emitted = placed.cell.reviewPolicy[field];
      if (!floor || emitted >= floor[field]) continue;
      const [, path] = lightestTerm(placed, field, subject);
      yield {
        ...subject.locate(path),
        cause: `${placed.name} has ${field} ${emitted}, below the floor of ${floor[field]}`,
        remedy:
          path[0] === 'baseline'
            ? `Run: ${raiseCommand(placed.domain, field, floor[field])}`
            : `Set ${field} here to at least ${floor[field]}. A floor is never applied in silence.`,
      };
    }
  },
);
