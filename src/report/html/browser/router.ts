import { type ComponentChild, h } from 'preact';
import { percent } from '../../../format.js';
import { Chart, line, roundAxis, type Scales } from './chart.js';
import { when } from './format.js';
import { BANDS, FIGURES, type Figure, readingOf, shareOf } from './health.js';
import { Models } from './models.js';
import { badge, el, empty, note, type Props, warning } from './parts.js';
import { Troubles } from './troubles.js';

const DAY_MS = 86_400_000;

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
  const { name, meaning, band, advice } = figures[figure];
  const [share, overall] = [shareOf(figure, total), readingOf(figure, total)];
  // Weeks of good calls must not give a card a green badge during an outage.
  const isMisleading = overall.tone === 'good' && now?.tone === 'bad';
  return h(
    'div',
    { class: 'card stack', id: figure },
    el('h3', '', name, !isMisleading && badge(overall.tone, stateNames[overall.state])),
    el('p', '', el('strong', 'figure', share === undefined ? '–' : percent(share)), el('span', 'muted', band)),
    note(meaning),
    figureChart(figure, props),
    now &&
      el(
        'p',
        `status ${now.tone}`,
        props.words.router.latest(percent(shareOf(figure, latest) ?? 0), stateNames[now.state]),
      ),
    Object.entries(advice).map(([applies, text]) => {
      const reading = [overall, now].find((each) => each?.state === applies);
      return reading && el('p', `advice ${reading.tone}`, text);
    }),
  );
}

export function Router(props: Props): ComponentChild {
  const { data, live, words } = props;
  const models = Object.values(live?.models ?? {});
  const keys = [...new Set(models.map(({ keyVariable }) => keyVariable))].join(words.troubles.or);
  const lacksKeys = live && models.every(({ lacksKey }) => lacksKey);
  const hasCalls = data.router.total.calls > 0;
  return [
    live?.cutOff && warning('bad', words.router.cutOff(when(data.madeAt, words.locale, 'time'))),
    lacksKeys && warning('bad', words.router.noKey(keys)),
    !hasCalls && !lacksKeys && (live ? empty(words.router.waiting) : empty(words.router.empty, 'serve')),
    h(Troubles, props),
    h(Models, props),
    data.router.total.attempted > 0 && [
      note(words.router.wholePeriod(data.router.total.calls, data.router.total.failed)),
      el(
        'div',
        'thirds',
        FIGURES.map((figure) => figureCard(figure, props)),
      ),
    ],
  ];
}
