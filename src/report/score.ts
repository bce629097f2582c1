import { percent } from '../format.js';
import { quote } from '../grading/explain.js';
import type { MeasureName, Measures, Score, Share } from '../grading/score.js';
import { TIERS } from '../tiers.js';
import { colour } from './colour.js';
import { renderTable } from './table.js';

const MOST_MISSES = 10;

const MEASURE_LABELS: readonly (readonly [MeasureName, string])[] = [
  ['silentMiss', 'silent miss'],
  ['t3Found', 'T3 found'],
  ['falseT3', 'false T3'],
  ['keptLight', 'kept light'],
  ['t2Reviewed', 'T2 reviewed'],
  ['exact', 'exact'],
  ['tooLow', 'too low'],
  ['tooHigh', 'too high'],
];

function formatRate({ rate }: Share): string {
  return rate === null ? '-' : percent(rate);
}

export function formatShare(share: Share): string {
  return share.rate === null ? '-' : `${percent(share.rate)} (${share.count}/${share.total})`;
}

function section(title: string, rows: readonly (readonly string[])[]): string[] {
  return rows.length > 0 ? [`${colour.bold(title)}\n${renderTable(rows, '  ')}`] : [];
}

function groupRows(groups: Record<string, Measures>): string[][] {
  const rows = Object.entries(groups).map(([name, measures]) => [
    quote(name).slice(1, -1),
    String(measures.exact.total),
    ...MEASURE_LABELS.map(([measure]) => formatRate(measures[measure])),
  ]);
  return rows.length > 0 ? [['', 'tasks', ...MEASURE_LABELS.map(([, label]) => label)], ...rows] : [];
}

export function renderScore(score: Score): string {
  const measures = MEASURE_LABELS.map(([name, label]) => [
    label,
    formatShare(score.textAlone[name]),
    formatShare(score.measures[name]),
  ]);
  const confusion = TIERS.map((label) => [
    `labelled ${label}`,
    ...TIERS.map((tier) => String(score.confusion[label][tier])),
  ]);
  const misses = score.misses.slice(0, MOST_MISSES).flatMap(({ line, text, expected, why }) => [
    [`line ${line}`, `${expected}: ${quote(text)}`],
    ['', colour.dim(`graded ${why}`)],
  ]);
  const suggestions = score.suggestions.map(({ term, tier, mends, raises }) => [
    tier,
    term,
    `mends ${mends}`,
    `raises ${raises} lighter`,
  ]);
  return [
    ...section(`Measures of ${score.rows} tasks`, [['', 'text alone', 'with paths and commands'], ...measures]),
    ...section('Confusion', [['graded', ...TIERS], ...confusion]),
    ...section('By language', groupRows(score.byLanguage)),
    ...section('By source', groupRows(score.bySource)),
    ...section(`Worst misses, of ${score.misses.length} (--json lists all)`, misses),
    ...section('Terms to consider for orchestration/vocabulary/team.yaml', suggestions),
  ].join('\n\n');
}
