import type { ComponentChild } from 'preact';
import { gateShare, type SpendTotal } from '../../../audit/spending.js';
import { percent } from '../../../format.js';
import { tokensOf } from '../../../routing/spend.js';
import { cost, count, tokens } from './format.js';
import { bar, el, empty, folded, note, type Props, table, tierTag } from './parts.js';
import type { Words } from './words/en.js';

const DAYS_UNFOLDED = 7;

type Row = SpendTotal & { label: ComponentChild };

/** Bars are drawn by cost, or by tokens where nothing has a price. */
function spendTable(heading: string, rows: readonly Row[], among: readonly Row[], words: Words): ComponentChild {
  const isPriced = among.some(({ spend }) => spend.usd > 0);
  const sizeOf = ({ spend }: Row): number => (isPriced ? spend.usd : tokensOf(spend.usage));
  const most = Math.max(...among.map(sizeOf));
  const cells = rows.map((row) => {
    const [size, share] = [sizeOf(row) / most, gateShare(row)];
    const onGates = size * (share ?? 0);
    return [
      row.label,
      bar([
        { share: size - onGates, tone: 'accent' },
        { share: onGates, tone: 'warn' },
      ]),
      cost(row.spend),
      share === undefined ? '–' : percent(share, 0),
      tokens(row.spend),
      count(row.spend.calls),
    ];
  });
  return table(heading, [heading, '', ...words.spend.headings], cells, [2, 3, 4, 5]);
}

export function SpendSection({ data, words }: Props): ComponentChild {
  const { total, hosts, days, dayCount } = data.spend;
  const { spend } = words;
  if (total.spend.calls === 0) return empty(spend.empty, 'install HOST', 'serve');
  const tiers = data.runs.tiers.filter((each) => each.spend.calls > 0);
  const byTier = [...tiers.map((each) => ({ ...each, label: tierTag(each.tier) })), { ...total, label: spend.all }];
  const byHost = hosts.map((each) => ({ ...each, label: spend.sources[each.host] ?? each.host }));
  const byDay = days.map((each) => ({ ...each, label: each.day })).reverse();
  const earlier = byDay.slice(DAYS_UNFOLDED);
  return [
    el(
      'div',
      'halves',
      el('div', 'card spend', spendTable(spend.tier, byTier, byTier, words)),
      el('div', 'card spend', spendTable(spend.host, byHost, byHost, words)),
    ),
    el(
      'div',
      'card spend',
      spendTable(spend.day, byDay.slice(0, DAYS_UNFOLDED), byDay, words),
      earlier.length > 0 && folded(words.more(earlier.length), spendTable(spend.day, earlier, byDay, words)),
      dayCount > days.length && note(spend.lastDays(days.length, dayCount)),
    ),
    note(spend.key, total.spend.unpricedCalls > 0 && spend.unpriced, total.spend.estimatedCalls > 0 && spend.estimated),
  ];
}
