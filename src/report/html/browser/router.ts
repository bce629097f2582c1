import { type ComponentChild, h } from 'preact';
import { percent } from '../../../format.js';
import type { Latency, ModelHealth } from '../router-health.js';
import { Chart, line, roundAxis, type Scales } from './chart.js';
import { count, duration, when } from './format.js';
import { BANDS, FIGURES, type Figure, readingOf, shareOf } from './health.js';
import { badge, bar, el, empty, note, type Props, table } from './parts.js';

const DAY_MS = 86_400_000;
const BREAKER_TONES = { closed: 'good', 'half-open': 'warn', open: 'bad' } as const;

function figureChart(figure: Figure, { data, words }: Props): ComponentChild {
  const { series, stepMs } = data.router;
  const { low, high, mark, axis } = BANDS[figure];
  const points = series.flatMap((step) => {
    const share = shareOf(figure, step);
    return share === undefined ? [] : [{ at: step.at, share }];
  });
  const [first, last] = [series[0]?.at ?? 0, series.at(-1)?.at ?? 0];
  const [from, to] = first < last ? [first, last] : [first - stepMs, last + stepMs];
  const label = (at: number): string => when(at, words.locale, to - from < DAY_MS ? 'time' : 'day');
  const draw = ({ x, y }: Scales): ComponentChild => [
    h('rect', { class: 'band', x: x(from), width: Math.max(0, x(to) - x(from)), y: y(high), height: y(low) - y(high) }),
    mark && h('line', { class: 'mark', x1: x(from), x2: x(to), y1: y(mark), y2: y(mark) }),
    line(
      points.map(({ at, share }, index) => ({
        x: x(at),
        y: y(share),
        gap: at - (points[index - 1]?.at ?? at) > stepMs,
      })),
    ),
    points.map(({ at, share }) =>
      h(
        'circle',
        { class: share < low || share > high ? 'point outside' : 'point', cx: x(at), cy: y(share), r: 2.5 },
        h('title', null, `${when(at, words.locale)}: ${percent(share)}`),
      ),
    ),
  ];
  const y = roundAxis(Math.max(axis, ...points.map(({ share }) => share)), (share) => percent(share, 0));
  return h(Chart, {
    title: words.router.figures[figure].name,
    height: 140,
    x: { from, to, ticks: [from, to], label },
    y,
    draw,
  });
}

function figureCard(figure: Figure, props: Props): ComponentChild {
  const { total, series } = props.data.router;
  const latest = series.length > 1 ? series.findLast((step) => shareOf(figure, step) !== undefined) : undefined;
  const now = latest && readingOf(figure, latest);
  const { figures, state: stateNames } = props.words.router;
  const { name, band, advice } = figures[figure];
  const [share, overall] = [shareOf(figure, total), readingOf(figure, total)];
  return h(
    'div',
    { class: 'card stack', id: figure },
    el('h3', '', name, badge(overall.tone, stateNames[overall.state])),
    el('p', '', el('strong', 'figure', share === undefined ? '–' : percent(share)), el('span', 'muted', band)),
    figureChart(figure, props),
    now &&
      el(
        'p',
        `status ${now.tone}`,
        props.words.router.latest(percent(shareOf(figure, latest) ?? 0), stateNames[now.state]),
      ),
    Object.entries(advice).map(([applies, text]) => {
      const reading = [overall, now].find((each) => each?.state === applies);
      return el('p', reading ? `advice ${reading.tone}` : 'note', text);
    }),
  );
}

function modelTable({ data: { router, live }, words }: Props): ComponentChild {
  const idle = Object.keys(live?.breakers ?? {}).filter((name) => !router.models.some(({ model }) => model === name));
  const models = [
    ...router.models,
    ...idle.map((model): ModelHealth => ({ model, breaker: 'closed', opened: 0, answers: 0, faults: 0 })),
  ];
  const slowest = Math.max(...models.map(({ firstToken }) => firstToken?.p95 ?? 0));
  const times = (latency?: Latency): string =>
    latency ? [latency.p50, latency.p95, latency.p99].map(duration).join(' · ') : '–';
  const rows = models.map(({ model, breaker: recorded, opened, answers, faults, firstToken, whole }) => {
    const breaker = live?.breakers[model] ?? recorded;
    const { p50 = 0, p95 = 0 } = firstToken ?? {};
    return [
      el('span', 'name', model),
      [
        badge(BREAKER_TONES[breaker], words.router.breaker[breaker]),
        opened > 0 && el('small', '', words.router.opened(opened)),
      ],
      count(answers),
      count(faults),
      [
        times(firstToken),
        firstToken &&
          bar([
            { share: p50 / slowest, tone: 'accent' },
            { share: (p95 - p50) / slowest, tone: 'faint' },
          ]),
      ],
      times(whole),
    ];
  });
  return (
    rows.length > 0 &&
    el(
      'div',
      'card wide models',
      table(words.router.headings[0] ?? '', words.router.headings, rows, [2, 3]),
      !live && note(words.router.asRecorded),
    )
  );
}

export function Router(props: Props): ComponentChild {
  const { data, words } = props;
  const none = data.live ? empty(words.router.waiting) : empty(words.router.empty, 'serve');
  return [
    data.router.total.calls > 0
      ? el(
          'div',
          'thirds',
          FIGURES.map((figure) => figureCard(figure, props)),
        )
      : none,
    modelTable(props),
  ];
}
