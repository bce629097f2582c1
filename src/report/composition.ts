import type { ComposedDomain, Composition } from '../compose.js';
import type { Term } from '../planning/rounds.js';
import { formatRounds, ROUND_FIELDS, TIERS, type Tier } from '../tiers.js';
import { colour } from './colour.js';
import { renderTable } from './table.js';

const MARKS: Record<Term, string> = { cap: 'c', declared: 'd', 'host-default': 'h', baseline: 'b' };

function renderCell({ tiers }: ComposedDomain, tier: Tier): string {
  const { reviewPolicy, boundBy } = tiers[tier];
  return `${formatRounds(reviewPolicy)} ${colour.dim(ROUND_FIELDS.map((field) => MARKS[boundBy[field]]).join(''))}`;
}

export function renderComposition({ domains }: Composition): string {
  const header = ['domain', 'usual', 'before', 'after', ...TIERS].map((title) => colour.bold(title));
  const rows = Object.entries(domains).map(([id, domain]) => [
    id,
    domain.tier,
    formatRounds(domain.before),
    colour.green(formatRounds(domain.reviewPolicy)),
    ...TIERS.map((tier) => renderCell(domain, tier)),
  ]);
  const legend = [
    'Rounds: requirements min / requirements max / review max / repairs. "after" is the usual tier\'s cell.',
    "The term that bound each: c the tier's cap, d declared, h the host's default, b the baseline.",
  ];
  return `${renderTable([header, ...rows])}\n\n${colour.dim(legend.join('\n'))}`;
}
