import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import { percent, usd } from '../../../format.js';
import { formatProblem } from '../../../problems.js';
import type { Performance } from '../../../recovery/evaluation.js';
import type { BudgetStop } from '../budget-stops.js';
import type { PageData } from '../data.js';
import { Chart, line, roundAxis, type Scales } from './chart.js';
import { el, empty, folded, note, onTyping, type Props, table, warning } from './parts.js';
import type { Words } from './words/en.js';

/** Variants of the router itself. They would crowd the chart, and are in the table. */
const VARIANTS = ['single-step', 'fixed-mix', 'sequential'];
const LABEL = { character: 6.2, height: 13, gap: 8 };

type PageCalibration = NonNullable<PageData['calibration']>;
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

function comparison(evaluation: NonNullable<PageData['evaluation']>, { recovery, comma }: Words): ComponentChild {
  const { source, policies, curve, rows, splits, budget, learnedSplits } = evaluation;
  const results = Object.entries(policies).map(([name, result]) => ({ name, ...result }));
  const drawn = results.filter(({ name }) => !VARIANTS.includes(name)).sort((a, b) => b.solveRate - a.solveRate);
  const lines = results.map(({ name, solveRate, solveRateSpread, meanCost, meanCostSpread }) => [
    name,
    `${percent(solveRate)} ± ${percent(solveRateSpread)}`,
    `${usd(meanCost)} ± ${usd(meanCostSpread)}`,
  ]);
  const refused = results.flatMap(({ name, refusedSplits }) =>
    refusedSplits ? recovery.refusedIn(name, refusedSplits, splits) : [],
  );
  return [
    costChart(recovery.comparison, curve, drawn),
    refused.length > 0 && warning('warn', recovery.refused(refused.join(comma))),
    note(recovery.measured(source, rows, splits, usd(budget)), recovery.learned(learnedSplits, splits)),
    folded(
      recovery.asTable,
      table(recovery.comparison, [recovery.policy, recovery.solved, recovery.meanCost], lines, [1, 2]),
    ),
  ];
}

/** With every option that the stored calibration was made with, so that only the budget changes. */
function calibrateCommand({ mode, cap, sources }: PageCalibration, budget: number | undefined): string {
  const options = [
    sources && 'FILE',
    `--budget ${budget ?? 'USD'}`,
    `--cap ${cap}`,
    mode === 'single-step' && '--single-step',
  ];
  return `recovery calibrate ${options.filter(Boolean).join(' ')}`;
}

interface SliderProps {
  calibration: PageCalibration;
  stops: readonly BudgetStop[];
  words: Words;
}

function BudgetSlider({ calibration, stops, words: { recovery, comma } }: SliderProps): ComponentChild {
  const [moved, setMoved] = useState<number>();
  const wanted = moved ?? calibration.budget;
  const step =
    (wanted === undefined ? stops[stops.length >> 1] : stops.find(({ budget }) => budget >= wanted)) ?? stops.at(-1);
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
      max: stops.length - 1,
      value: stops.indexOf(step),
      'aria-label': recovery.budget,
      'aria-valuetext': usd(budget),
      onInput: onTyping((index) => setMoved(stops[Number(index)]?.budget)),
    }),
    costChart(recovery.slider, stops, [{ ...step, name: '' }], 160),
    note(recovery.guarantee(calibration.rows, usd(calibration.cap))),
    el('code', 'command', `tiergate ${calibrateCommand(calibration, budget)}`),
    calibration.sources && note(recovery.sources(calibration.sources.join(comma))),
  ];
}

function budgets({ data: { calibration }, words }: Props): ComponentChild {
  const { recovery } = words;
  if (!calibration) return empty(recovery.noCalibration, 'recovery train FILE', 'recovery calibrate --budget USD');
  const { stops, budget } = calibration;
  return stops
    ? h(BudgetSlider, { calibration, stops, words })
    : empty(recovery.stale, calibrateCommand(calibration, budget));
}

export function Recovery(props: Props): ComponentChild {
  const { evaluation, unreadable } = props.data;
  const { recovery } = props.words;
  const compared = evaluation
    ? comparison(evaluation, props.words)
    : empty(recovery.noEvaluation, 'recovery evaluate FILE --budget USD');
  return [
    Object.values(unreadable).map((problem) =>
      warning('warn', recovery.unreadable, el('pre', '', formatProblem(problem))),
    ),
    el(
      'div',
      'halves',
      el('div', 'card stack', el('h3', '', recovery.comparison), compared),
      el('div', 'card stack', el('h3', '', recovery.slider), budgets(props)),
    ),
  ];
}
