import type { ComponentChild } from 'preact';
import { inHundred, percent, percentChange, usd } from '../../../format.js';
import { type CostEstimate, WORSE } from '../../../replay/estimate.js';
import type { ReplayTotals } from '../../../replay/totals.js';
import { tokensOf } from '../../../routing/spend.js';
import { TIERS } from '../../../tiers.js';
import { compact, count } from './format.js';
import { bar, el, empty, note, type Props, table, tierTag } from './parts.js';
import type { Words } from './words/en.js';

function interruptions({ turns, questions, denials, gates }: ReplayTotals, { replay }: Words): ComponentChild {
  const figures = Object.entries({ questions, denials, gates }) as [keyof typeof replay.counts, number][];
  return el(
    'div',
    'thirds',
    figures.map(([name, total]) =>
      el(
        'div',
        'card',
        el('p', '', el('strong', 'figure', inHundred(total, turns)), replay.counts[name]),
        note(replay.meanings[name]),
      ),
    ),
  );
}

function byTier({ turns, tiers, usage }: ReplayTotals, { replay }: Words): ComponentChild {
  const rows = TIERS.map((tier) => {
    const share = tiers[tier].turns / turns;
    const tokens = tokensOf(tiers[tier].usage);
    return [
      tierTag(tier),
      bar([{ share, tone: tier }]),
      `${count(tiers[tier].turns)} (${percent(share, 0)})`,
      `${compact(tokens)} (${percent(tokens / tokensOf(usage) || 0, 0)})`,
    ];
  });
  return table(replay.byTier, replay.tierHeadings, rows, [2, 3]);
}

function costChart({ expected, worst, gateUsage, models }: CostEstimate, { replay, comma }: Words): ComponentChild {
  if (expected.recorded === 0) return note(replay.noPrices);
  const longest = Math.max(...Object.values(worst));
  const rows = (['recorded', 'guardAlone', 'withGears', 'allT3'] as const).map((name) => [
    replay.costs[name],
    bar([
      { share: expected[name] / longest, tone: 'accent' },
      { share: (worst[name] - expected[name]) / longest, tone: 'faint' },
    ]),
    name === 'recorded'
      ? usd(expected[name])
      : [`~${usd(expected[name])}`, el('small', '', replay.high(usd(worst[name])))],
    name === 'recorded'
      ? ''
      : [
          percentChange(expected[name], expected.recorded),
          el('small', '', replay.high(percentChange(worst[name], worst.recorded))),
        ],
  ]);
  return [
    table(replay.cost, replay.costHeadings, rows, [2, 3]),
    expected.guardAlone > expected.recorded && el('p', '', replay.dearer(expected.withGears > expected.recorded)),
    note(replay.assumptions(compact(tokensOf(gateUsage)), WORSE.gate, WORSE.fastTokens)),
    models.unpriced.length > 0 && note(replay.unpriced(models.unpriced.join(comma))),
  ];
}

export function ReplaySection({ data: { replay: totals }, live, words }: Props): ComponentChild {
  const { replay } = words;
  if (live) return empty(replay.notLive, 'report');
  if (!totals?.turns) return empty(replay.empty, 'report --sessions PATH', 'replay --git HEAD');
  return [
    interruptions(totals, words),
    note(replay.read(totals.turns, totals.calls), totals.skippedRows > 0 && replay.skipped(totals.skippedRows)),
    el(
      'div',
      'halves',
      el('div', 'card stack', el('h3', '', replay.byTier), byTier(totals, words)),
      el('div', 'card stack costs', el('h3', '', replay.cost), totals.cost && costChart(totals.cost, words)),
    ),
  ];
}
