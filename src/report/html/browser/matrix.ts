import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import { composeRounds, type Term } from '../../../planning/rounds.js';
import { type Policy, resolved } from '../../../policy/policy.js';
import { HOST_DEFAULT_ROUNDS, ROUND_FIELDS, TIERS, type Tier } from '../../../tiers.js';
import { badge, el, note, type Props, place, table, tierTag } from './parts.js';
import type { Words } from './words/en.js';

const TERMS: Term[] = ['cap', 'declared', 'host-default', 'baseline'];

interface Chosen {
  domain: string;
  tier: Tier;
}

/** The min rule for one cell, with the term that won each field. */
function working(policy: Policy, { domain, tier }: Chosen, { matrix }: Words): ComponentChild {
  const { reviewPolicy, boundBy } = composeRounds(policy, domain, tier);
  const declared = resolved(policy.domains, domain).reviewPolicy ?? {};
  const rows = ROUND_FIELDS.map((field) => {
    const values = {
      cap: policy.levels.tiers[tier].cap[field],
      declared: declared[field],
      'host-default': declared[field] === undefined ? HOST_DEFAULT_ROUNDS[field] : undefined,
      baseline: resolved(policy.baseline.domains, domain)[field],
    };
    const terms = TERMS.map((term) =>
      el('span', boundBy[field] === term ? `round ${term}` : 'round muted', values[term] ?? '–'),
    );
    return [matrix.field[field], ...terms, el('b', '', reviewPolicy[field])];
  });
  const headings = [`${domain} · ${tier}`, ...TERMS.map((term) => matrix.term[term]), matrix.result];
  return el('div', 'working', table(matrix.result, headings, rows, [1, 2, 3, 4, 5]));
}

function verifier({ data: { verification }, words }: Props): ComponentChild {
  const { ok, checks, findings } = verification;
  const failed = checks.filter(({ status }) => status === 'failed').length;
  const tones = { passed: 'good', failed: 'bad', skipped: 'quiet' } as const;
  const rows = checks.map(({ id, claim, status, examined }) => [
    badge(tones[status], words.verifier.status[status]),
    el('code', '', id),
    words.verifier.claims[id] ?? claim,
    examined,
  ]);
  return h(
    'div',
    { class: 'card', id: 'verifier' },
    h(
      'details',
      null,
      el('summary', '', badge(ok ? 'good' : 'bad', 'verify-tiers'), ' ', words.verifier.summary(checks.length, failed)),
      table('verify-tiers', words.verifier.headings, rows, [3]),
    ),
    findings.length > 0 &&
      el(
        'ul',
        'findings',
        findings.map((finding) => el('li', '', place(finding), el('p', '', finding.cause), note(finding.remedy))),
      ),
  );
}

export function Matrix(props: Props): ComponentChild {
  const { data, words } = props;
  const [{ policy }, { matrix }] = [data, words];
  const [chosen, setChosen] = useState<Chosen>();
  const cell = (domain: string, tier: Tier): ComponentChild => {
    const { reviewPolicy, boundBy } = composeRounds(policy, domain, tier);
    const pressed = chosen?.domain === domain && chosen.tier === tier;
    const spoken = ROUND_FIELDS.map(
      (field) => `${matrix.field[field]} ${reviewPolicy[field]} (${matrix.term[boundBy[field]]})`,
    ).join(words.comma);
    return h(
      'button',
      {
        class: resolved(policy.domains, domain).tier === tier ? 'cell usual' : 'cell',
        'aria-pressed': pressed,
        'aria-label': `${domain} ${tier}: ${spoken}`,
        title: spoken,
        onClick: () => setChosen(pressed ? undefined : { domain, tier }),
      },
      ROUND_FIELDS.map((field) => el('span', `round ${boundBy[field]}`, reviewPolicy[field])),
    );
  };
  const tierHeading = (tier: Tier): ComponentChild => {
    const { gates } = policy.levels.tiers[tier];
    return [tierTag(tier), el('small', '', gates.map((gate) => words.kind[gate]).join(words.comma) || matrix.noGates)];
  };
  const rows = Object.keys(policy.domains).map((domain) => [
    domain,
    ROUND_FIELDS.map((field) => el('span', 'round muted', resolved(policy.baseline.domains, domain)[field])),
    ...TIERS.map((tier) => cell(domain, tier)),
  ]);
  const legend = [
    ...TERMS.map((term) => el('span', '', el('span', `round ${term}`, 'n'), matrix.term[term])),
    el('span', '', el('span', 'swatch usual'), matrix.usual),
  ];
  return [
    el(
      'div',
      'card matrix',
      note(matrix.order),
      table(words.sections.policy.title, [matrix.domain, matrix.before, ...TIERS.map(tierHeading)], rows),
      el('div', 'legend', el('span', '', matrix.boundBy), legend),
      chosen && Object.hasOwn(policy.domains, chosen.domain) ? working(policy, chosen, words) : note(matrix.hint),
    ),
    verifier(props),
  ];
}
