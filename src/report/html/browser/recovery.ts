import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import { percent, usd } from '../../../format.js';
import type { Performance } from '../../../recovery/evaluation.js';
import type { PageData } from '../data.js';
import { Chart, line, roundAxis, type Scales } from './chart.js';
import { el, empty, note, type Props, table } from './parts.js';
import type { Words } from './words/en.js';

/** Variants of the router itself. They would crowd the chart, and are in the table. */
const VARIANTS = ['single-step', 'fixed-mix', 'sequential'];
const LABEL = { character: 6.2, height: 13, gap: 8 };

type Named = Performance & { name: string };

interface Box {
  left: number;
  right: number;
  middle: number;
}

/** Gives each label the first free place: right of its point, left, above, or below. */
function labelled(points: readonly Named[], { x, y }: Scales, rightEdge: number): ComponentChild {
  const taken = points.map(
    ({ meanCost, solveRate }): Box => ({ left: x(meanCost) - 4, right: x(meanCost) + 4, middle: y(solveRate) }),
  );
  const isFree = ({ left, right, middle }: Box): boolean =>
    left > x(0) &&
    right <= rightEdge &&
    taken.every((other) => other.left > right || left > other.right || Math.abs(other.middle - middle) >= LABEL.height);
  return points.map(({ name, meanCost, solveRate }) => {
    const [cx, cy, width] = [x(meanCost), y(solveRate), name.length * LABEL.character];
    const at = (left: number, lines: number): Box => ({ left, right: left + width, middle: cy + lines * LABEL.height });
    const centred = Math.min(cx - width / 2, rightEdge - width);
    const places = [
      at(cx + LABEL.gap, 0),
      at(cx - LABEL.gap - width, 0),
      ...[-1, 1, 2, 3].map((lines) => at(centred, lines)),
    ];
    const box = places.find(isFree) ?? at(centred, 4);
    taken.push(box);
    const look = name === 'tiergate' || name === '' ? 'ours' : 'baseline';
    const leader =
      box.middle - cy > LABEL.height && h('line', { class: 'mark', x1: cx, x2: cx, y1: cy + 5, y2: box.middle - 6 });
    return [
      leader,
      h('circle', { class: look, cx, cy, r: 4.5 }),
      h('text', { class: look, x: box.left, y: box.middle + 4 }, name),
    ];
  });
}

function costChart(
  title: string,
  curve: readonly Performance[],
  points: readonly Named[],
  height = 250,
): ComponentChild {
  const all = [...curve, ...points];
  const x = roundAxis(Math.max(...all.map(({ meanCost }) => meanCost)), usd);
  const y = roundAxis(Math.max(...all.map(({ solveRate }) => solveRate)), (share) => percent(share, 0));
  const draw = (scales: Scales): ComponentChild => [
    line(curve.map(({ meanCost, solveRate }) => ({ x: scales.x(meanCost), y: scales.y(solveRate) }))),
    labelled(points, scales, scales.x(x.to)),
  ];
  return h(Chart, { title, height, x, y, draw });
}

function comparison(evaluation: NonNullable<PageData['evaluation']>, { recovery }: Words): ComponentChild {
  const { policies, curve, rows, splits, budget } = evaluation;
  const results = Object.entries(policies).map(([name, result]) => ({ name, ...result }));
  const drawn = results.filter(({ name }) => !VARIANTS.includes(name)).sort((a, b) => b.solveRate - a.solveRate);
  const lines = results.map(({ name, solveRate, solveRateSpread, meanCost }) => [
    name,
    `${percent(solveRate)} ± ${percent(solveRateSpread)}`,
    usd(meanCost),
  ]);
  return [
    costChart(recovery.comparison, curve, drawn),
    note(recovery.measured(rows, splits, usd(budget))),
    el(
      'details',
      '',
      el('summary', '', recovery.asTable),
      table(recovery.comparison, [recovery.policy, recovery.solved, recovery.meanCost], lines, [1, 2]),
    ),
  ];
}

function BudgetSlider({
  calibration,
  words,
}: {
  calibration: NonNullable<PageData['calibration']>;
  words: Words;
}): ComponentChild {
  const [{ stops: steps, rows, budget: saved }, { recovery }] = [calibration, words];
  const [index, setIndex] = useState(
    saved === undefined ? steps.length >> 1 : steps.findIndex(({ budget }) => budget >= saved),
  );
  const step = steps[index] ?? steps.at(-1);
  if (!step) return null;
  const { budget } = step;
  const figure = (id: string, label: string, value: string): ComponentChild =>
    el('div', '', el('span', 'label', label), h('strong', { class: 'figure', id }, value));
  return [
    el(
      'div',
      'readings',
      figure('budget', recovery.budget, usd(budget)),
      figure('solved', recovery.solved, percent(step.solveRate)),
      figure('mean-cost', recovery.meanCost, usd(step.meanCost)),
    ),
    h('input', {
      type: 'range',
      min: 0,
      max: steps.length - 1,
      value: index,
      'aria-label': recovery.budget,
      'aria-valuetext': usd(budget),
      onInput: ({ currentTarget }: Event) => setIndex(Number((currentTarget as HTMLInputElement).value)),
    }),
    costChart(recovery.slider, steps, [{ ...step, name: '' }], 160),
    note(recovery.guarantee(rows)),
    el('code', 'command', `tiergate recovery calibrate --budget ${budget}`),
  ];
}

export function Recovery({ data: { evaluation, calibration }, words }: Props): ComponentChild {
  const { recovery } = words;
  return el(
    'div',
    'halves',
    el(
      'div',
      'card stack',
      el('h3', '', recovery.comparison),
      evaluation ? comparison(evaluation, words) : empty(recovery.noEvaluation, 'recovery evaluate FILE --budget USD'),
    ),
    el(
      'div',
      'card stack',
      el('h3', '', recovery.slider),
      calibration
        ? h(BudgetSlider, { calibration, words })
        : empty(recovery.noCalibration, 'recovery train FILE', 'recovery calibrate --budget USD'),
    ),
  );
}
