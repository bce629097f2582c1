import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import { type Deviation, FITS, type Fit } from '../../../audit/fit.js';
import type { TierSummary } from '../../../audit/runs.js';
import { sum } from '../../../statistics.js';
import type { PageRun } from '../data.js';
import { cost, count, tokens, when } from './format.js';
import { Overrides } from './overrides.js';
import { badge, bar, el, empty, findingsText, note, onTyping, type Props, table, tierTag } from './parts.js';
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

function fitByTier(summaries: readonly TierSummary[], words: Words): ComponentChild {
  const tiers = summaries.filter(({ fits }) => sum(Object.values(fits)) > 0);
  const totalOf = (fit: Fit): number => sum(tiers.map(({ fits }) => fits[fit]));
  const most = Math.max(...FITS.map(totalOf));
  const rows = FITS.filter(totalOf).map((fit) => [
    el('span', `status ${TONES[fit]}`, words.runs.fit[fit]),
    bar([{ share: totalOf(fit) / most, tone: TONES[fit] }]),
    ...tiers.map(({ fits }) => count(fits[fit])),
  ]);
  const headings = [words.runs.againstPlan, '', ...tiers.map(({ tier }) => tierTag(tier))];
  return table(words.runs.againstPlan, headings, rows, [2, 3, 4, 5]);
}

function against(actual: number, allowed: number, { runs }: Words): ComponentChild {
  if (actual + allowed === 0) return '–';
  return [el('b', actual > allowed ? 'over' : '', actual), allowed > 0 && el('span', 'muted', runs.outOf(allowed))];
}

function reasonFor(deviation: Deviation, { runs, kind }: Words): string {
  if (deviation.kind === 'unchecked') return runs.unchecked;
  if (!('actual' in deviation)) return runs[deviation.kind](kind[deviation.gate]);
  if (deviation.kind !== 'rounds') return runs.tooMany[deviation.kind];
  return (deviation.allowed === 0 ? runs.unplanned : runs.extraRounds)(kind[deviation.gate]);
}

/** A run whose name another has too is told apart by its folder. */
function runRow(run: PageRun, hasTwin: boolean, words: Words): ComponentChild[] {
  const { fit = 'right', planned } = run;
  const reasons = [
    ...run.deviations.map((each) => reasonFor(each, words)),
    run.waived && words.runs.waived,
    run.loweredFrom && words.runs.lowered(run.loweredFrom),
    run.unfinished && fit !== 'not finished' && words.runs.unfinished,
  ];
  return [
    [
      el('span', 'name', run.id),
      hasTwin && run.path && el('small', 'name', run.path),
      el('small', '', `${run.source} · ${when(run.startedAt, words.locale)}`),
    ],
    tierTag(run.tier),
    [badge(TONES[fit], words.runs.fit[fit]), el('small', 'reasons', reasons.filter(Boolean).join(words.comma))],
    against(run.tasks, planned.tasks, words),
    against(run.members, planned.members, words),
    against(run.reviewRounds, planned.rounds.review, words),
    findingsText(run.findings, words) || '–',
    tokens(run.spend),
    cost(run.spend),
  ];
}

/** Every word of the filter must be in the run's name, folder, host, tier or verdict. */
function matches({ id, path, source, tier, fit = 'right' }: PageRun, filter: string, { runs }: Words): boolean {
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
  const said = fold([id, path, source, tier, runs.fit[fit]].join(' '));
  return fold(filter)
    .split(/\s+/)
    .every((word) => said.includes(word));
}

function RunList({ data, words }: Props): ComponentChild {
  const { count: total, shown } = data.runs;
  const { runs } = words;
  const [all, setAll] = useState(false);
  const [filter, setFilter] = useState('');
  const found = shown.filter((run) => matches(run, filter, words));
  const columns = shown.some(({ spend }) => spend) ? undefined : -SPEND_COLUMNS;
  const rows = (all ? found : found.slice(0, RUNS_UNFOLDED)).map((run) => {
    const hasTwin = shown.some((other) => other !== run && other.id === run.id);
    return runRow(run, hasTwin, words).slice(0, columns);
  });
  return el(
    'div',
    'card wide runs',
    h('input', {
      type: 'search',
      'aria-label': runs.filter,
      placeholder: runs.filter,
      value: filter,
      onInput: onTyping(setFilter),
    }),
    table(words.sections.runs.title, runs.headings.slice(0, columns), rows, [3, 4, 5, 7, 8]),
    el(
      'div',
      'foot',
      note(runs.showing(rows.length, total), total > shown.length && runs.onlyUrgent(shown.length)),
      found.length > RUNS_UNFOLDED &&
        h(
          'button',
          { 'aria-expanded': all, onClick: () => setAll(!all) },
          all ? words.fewer : words.more(found.length - RUNS_UNFOLDED),
        ),
    ),
  );
}

export function Runs(props: Props): ComponentChild {
  const { data, words } = props;
  if (data.runs.count === 0) return empty(words.runs.empty, 'install HOST', 'report --runs DIR');
  return [el('div', 'card fits', fitByTier(data.runs.tiers, words)), h(RunList, props), h(Overrides, props)];
}
