import { type ComponentChild, h } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { composeRounds } from '../../../planning/rounds.js';
import { resolved } from '../../../policy/policy.js';
import { type Gate, HOST_DEFAULT_ROUNDS, type RoundField, TIERS, type Tier } from '../../../tiers.js';
import { el, gatesText, note, type Props, roundsText, tierTag } from './parts.js';
import { Verifier } from './verifier.js';

interface Chosen {
  domain: string;
  tier: Tier;
}

/** The numbers that a tier with these gates makes use of. */
function fieldsOf(gates: readonly Gate[]): RoundField[] {
  if (gates.length === 0) return [];
  const ofWork: RoundField[] = ['codeMaxRounds', 'maxRepairAttempts'];
  return gates.includes('requirements') ? [...ofWork, 'requirementsMinRounds', 'requirementsMaxRounds'] : ofWork;
}

/** How each number of one cell came about. It opens under the cell's row, and is brought into view. */
function Working({ data: { policy }, words, domain, tier }: Props & Chosen): ComponentChild {
  const { matrix } = words;
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => frame.current?.scrollIntoView({ block: 'nearest' }), [tier]);
  const { reviewPolicy, boundBy } = composeRounds(policy, domain, tier);
  const { cap, gates } = policy.levels.tiers[tier];
  const declared = resolved(policy.domains, domain).reviewPolicy ?? {};
  const lines = fieldsOf(gates).map((field) => {
    const terms = [
      ['cap', cap[field]],
      declared[field] === undefined
        ? (['host-default', HOST_DEFAULT_ROUNDS[field]] as const)
        : (['declared', declared[field]] as const),
      ['baseline', resolved(policy.baseline.domains, domain)[field]],
    ] as const;
    return el(
      'li',
      '',
      el('b', '', matrix.field[field], words.colon, reviewPolicy[field]),
      terms.map(([term, value]) =>
        el('span', term === boundBy[field] ? 'term least' : 'term', `${matrix.term[term]} ${value}`),
      ),
    );
  });
  return h('div', { class: 'working', ref: frame }, note(matrix.least(domain, tier)), el('ul', '', lines));
}

export function Matrix(props: Props): ComponentChild {
  const { data, words } = props;
  const [{ policy }, { matrix }] = [data, words];
  const [chosen, setChosen] = useState<Chosen>();
  const cell = (domain: string, tier: Tier): ComponentChild => {
    const { gates } = policy.levels.tiers[tier];
    const look = resolved(policy.domains, domain).tier === tier ? 'cell usual' : 'cell';
    if (gates.length === 0) return h('div', { class: `${look} muted`, 'data-label': tier }, words.noGates);
    const pressed = chosen?.domain === domain && chosen.tier === tier;
    const text = roundsText(composeRounds(policy, domain, tier).reviewPolicy, gates, words);
    return h(
      'button',
      {
        class: look,
        'data-label': tier,
        'aria-expanded': pressed,
        'aria-label': `${domain} ${tier}: ${text}`,
        onClick: () => setChosen(pressed ? undefined : { domain, tier }),
      },
      text,
    );
  };
  const rows = Object.keys(policy.domains).map((domain) =>
    el(
      'div',
      'domain',
      el('b', '', domain),
      TIERS.map((tier) => cell(domain, tier)),
      chosen?.domain === domain && h(Working, { ...props, ...chosen }),
    ),
  );
  const headings = TIERS.map((tier) =>
    el('div', 'cell', tierTag(tier), el('small', '', gatesText(policy.levels.tiers[tier].gates, words))),
  );
  return [
    h(Verifier, props),
    el(
      'div',
      'card matrix',
      el('div', 'domain headings', el('small', '', matrix.domain), headings),
      rows,
      note(matrix.hint),
    ),
  ];
}
