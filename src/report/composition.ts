import type { Cell, Composition } from '../compose.js';
import { plural } from '../format.js';
import type { Term } from '../planning/rounds.js';
import { ROUND_FIELDS, TIERS, type Tier } from '../tiers.js';
import { colour } from './colour.js';
import { renderTable } from './table.js';

const SOURCES: Record<Exclude<Term, 'cap'>, string> = {
  declared: "the domain's own value",
  'host-default': "the host's default",
  baseline: 'the baseline',
};

function range(least: number, most: number): string {
  return least === most ? plural(most, 'round') : `${least} to ${most} rounds`;
}

/** The gates and their rounds, in words. A tier with no gate has no rounds to speak of. */
export function describeGates({ gates, reviewPolicy }: Pick<Cell, 'gates' | 'reviewPolicy'>): string {
  const { requirementsMinRounds, requirementsMaxRounds, codeMaxRounds, maxRepairAttempts } = reviewPolicy;
  const closing = gates.filter((gate) => gate !== 'requirements');
  const parts = [
    gates.includes('requirements') && `requirements in ${range(requirementsMinRounds, requirementsMaxRounds)}`,
    closing.length > 0 &&
      `${closing.join(' and ')} in ${range(1, codeMaxRounds)}, with up to ${plural(maxRepairAttempts, 'repair')} of a finding`,
  ];
  return parts.filter(Boolean).join('; ') || 'no review';
}

/** The numbers in use that are lower than the tier allows, each with what lowered it. */
function describeLimits({ gates, boundBy }: Cell): string[] {
  return ROUND_FIELDS.flatMap((field) => {
    const term = boundBy[field];
    const isUsed = field.startsWith('requirements') ? gates.includes('requirements') : gates.length > 0;
    return isUsed && term !== 'cap' ? `${field} is ${SOURCES[term]}` : [];
  });
}

function tierRows({ domains }: Composition, tier: Tier): string[][] {
  const groups = new Map<string, string[]>();
  for (const [id, { tiers }] of Object.entries(domains)) {
    const lines = [describeGates(tiers[tier]), ...describeLimits(tiers[tier])].join('\n');
    groups.set(lines, [...(groups.get(lines) ?? []), id]);
  }
  return [...groups].flatMap(([lines, ids]) => {
    const [gates = '', ...limits] = lines.split('\n');
    const details = groups.size > 1 ? [`for ${ids.join(', ')}`, ...limits] : limits;
    return [[colour.bold(tier), gates], ...details.map((detail) => ['', colour.dim(`  ${detail}`)])];
  });
}

export function renderComposition(composition: Composition): string {
  const usual = Object.entries(composition.domains).map(([id, { tier, before, tiers }]) => [
    id,
    tier,
    String(before.codeMaxRounds),
    tiers[tier].gates.includes('review') ? String(tiers[tier].reviewPolicy.codeMaxRounds) : 'none',
  ]);
  const header = ['domain', 'usual tier', 'review rounds before tiers', 'now'].map((title) => colour.bold(title));
  return `${renderTable(TIERS.flatMap((tier) => tierRows(composition, tier)))}\n\n${renderTable([header, ...usual])}`;
}
