import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import { type Deviation, FITS } from '../../../audit/fit.js';
import type { TierSummary } from '../../../audit/runs.js';
import { usd } from '../../../format.js';
import { type Spend, tokensOf } from '../../../routing/spend.js';
import { sum } from '../../../statistics.js';
import type { PageRun } from '../data.js';
import { compact, count, when } from './format.js';
import { badge, bar, el, empty, findingsText, note, type Props, table, tierTag } from './parts.js';
import type { Words } from './words/en.js';

const TONES = {
  'not passed': 'bad',
  'too light': 'bad',
  'too heavy': 'warn',
  lowered: 'warn',
  'not finished': 'warn',
  right: 'good',
} as const;
const RUNS_UNFOLDED = 8;
const SPEND_COLUMNS = 2;

function cost(spend: Spend | undefined): string {
  if (!spend || spend.unpricedCalls === spend.calls) return '–';
  return `${spend.unpricedCalls > 0 ? '≥ ' : ''}${usd(spend.usd)}`;
}

function fitByTier(tiers: readonly TierSummary[], words: Words): ComponentChild {
  const totalOf = ({ fits }: TierSummary): number => sum(Object.values(fits));
  const most = Math.max(...tiers.map(totalOf));
  const rows = tiers
    .filter(totalOf)
    .map((summary) => [
      tierTag(summary.tier),
      bar(FITS.map((fit) => ({ share: summary.fits[fit] / most, tone: TONES[fit] }))),
      ...FITS.map((fit) => count(summary.fits[fit])),
    ]);
  const headings = [words.runs.tier, '', ...FITS.map((fit) => el('span', `status ${TONES[fit]}`, words.runs.fit[fit]))];
  return table(words.runs.againstPlan, headings, rows, [2, 3, 4]);
}

function spendByTier(tiers: readonly TierSummary[], { runs }: Words): ComponentChild {
  const metered = tiers.filter(({ spend }) => spend.calls > 0);
  if (metered.length === 0) return empty(runs.noSpend, 'install HOST', 'serve');
  const most = Math.max(...metered.map(({ spend }) => spend.usd));
  const rows = metered.map(({ tier, spend }) => [
    tierTag(tier),
    bar([{ share: spend.usd / most, tone: tier }]),
    cost(spend),
    compact(tokensOf(spend.usage)),
    compact(spend.calls),
  ]);
  return [
    table(runs.spend, [runs.tier, '', runs.cost, runs.tokens, runs.calls], rows, [2, 3, 4]),
    metered.some(({ spend }) => spend.unpricedCalls > 0) && note(runs.unpriced),
  ];
}

function against(actual: number, allowed: number): ComponentChild {
  return [el('b', actual > allowed ? 'over' : '', actual), el('span', 'muted', ` / ${allowed}`)];
}

function reasonFor(deviation: Deviation, { runs, kind }: Words): string {
  if (deviation.kind === 'unchecked') return runs.unchecked;
  if (!('actual' in deviation)) return runs[deviation.kind](kind[deviation.gate]);
  if (deviation.kind !== 'rounds') return runs.tooMany[deviation.kind];
  return (deviation.allowed === 0 ? runs.unplanned : runs.extraRounds)(kind[deviation.gate]);
}

function runRow(run: PageRun, words: Words): ComponentChild[] {
  const { fit = 'right', planned } = run;
  const reasons = [
    ...run.deviations.map((each) => reasonFor(each, words)),
    run.waived && words.runs.waived,
    run.loweredFrom && words.runs.lowered(run.loweredFrom),
    run.unfinished && fit !== 'not finished' && words.runs.unfinished,
  ];
  return [
    [el('span', 'name', run.id), el('small', '', `${run.source} · ${when(run.startedAt, words.locale, 'day')}`)],
    tierTag(run.tier),
    [badge(TONES[fit], words.runs.fit[fit]), el('small', 'reasons', reasons.filter(Boolean).join(words.comma))],
    against(run.tasks, planned.tasks),
    against(run.members, planned.members),
    against(run.reviewRounds, planned.rounds.review),
    findingsText(run.findings, words) || '–',
    run.spend ? compact(tokensOf(run.spend.usage)) : '–',
    cost(run.spend),
  ];
}

export function Runs({ data, words }: Props): ComponentChild {
  const { count: total, shown, tiers } = data.runs;
  const { runs } = words;
  const [all, setAll] = useState(false);
  const none = empty(runs.empty, 'install HOST', 'report --runs DIR');
  if (tiers.length === 0) return none;
  const columns = shown.some(({ spend }) => spend) ? undefined : -SPEND_COLUMNS;
  const rows = (all ? shown : shown.slice(0, RUNS_UNFOLDED)).map((run) => runRow(run, words).slice(0, columns));
  return [
    el(
      'div',
      'halves',
      el('div', 'card stack', el('h3', '', runs.againstPlan), total > 0 ? fitByTier(tiers, words) : none),
      el('div', 'card stack', el('h3', '', runs.spend), spendByTier(tiers, words)),
    ),
    total > 0 &&
      el(
        'div',
        'card wide runs',
        table(words.sections.runs.title, runs.headings.slice(0, columns), rows, [3, 4, 5, 7, 8]),
        el(
          'div',
          'foot',
          note(runs.showing(rows.length, total)),
          shown.length > RUNS_UNFOLDED &&
            h(
              'button',
              { 'aria-expanded': all, onClick: () => setAll(!all) },
              all ? words.fewer : words.more(shown.length - RUNS_UNFOLDED),
            ),
        ),
      ),
  ];
}
