import { printable } from '../catches/describe.js';
import { plural } from '../format.js';
import type { Share } from '../grading/score.js';
import type { ReplayedSession } from '../replay/outcome.js';
import type { LabelMeasures, ReplayTotals } from '../replay/totals.js';
import { renderTable } from './table.js';

const MEASURE_LABELS: Record<keyof LabelMeasures, string> = {
  lightQuestions: 'questions on T0 and T1 turns, in 100 prompts',
  lightActionQuestions: '  of which about an action',
  questions: 'all questions, in 100 prompts',
  lightGated: 'T0 and T1 turns sent to a gate, %',
  t2Reviewed: 'T2 turns that edit code and are reviewed, %',
  t3Missed: 'T3 turns that edit code, neither asked nor reviewed, %',
  denials: 'denials in 100 calls',
};

function inHundred({ count, total }: Pick<Share, 'count' | 'total'>): string {
  return total === 0 ? '-' : ((100 * count) / total).toFixed(count * 100 < total ? 2 : 1);
}

export function renderReplay({ totals }: { totals: ReplayTotals }): string {
  const { turns, questions, denials, gatedTurns, measures } = totals;
  const rate = (count: number): string => inHundred({ count, total: turns });
  const rows = Object.entries(measures ?? {}).map(([name, share]) => [
    MEASURE_LABELS[name as keyof LabelMeasures],
    inHundred(share),
    `${share.count}/${share.total}`,
  ]);
  return [
    `${plural(turns, 'prompt')}. In 100: ${rate(questions)} questions, ${rate(denials)} denials, ${rate(gatedTurns)} sent to a gate.`,
    renderTable(rows, '  '),
  ].join('\n');
}

export function renderExplained({ id, turns }: ReplayedSession): string {
  const lines = turns.flatMap(({ tier, label, gates, files, stops, prompt, interrupted }, index) => [
    `${index + 1}. ${tier}${label ? ` (labelled ${label})` : ''}, ${plural(files.length, 'file')}${gates.length > 0 ? `, ${gates.join(', ')}` : ''}${interrupted ? ', interrupted' : ''}`,
    ...(prompt === undefined ? [] : [`   > ${printable(prompt)}`]),
    ...stops.map(({ answer, rule, target = '', text = '' }) => `   ${answer} (${rule}) ${printable(target)} ${text}`),
  ]);
  return [printable(id), ...lines].join('\n');
}
