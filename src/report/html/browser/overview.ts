import { type ComponentChild, h } from 'preact';
import { useMemo } from 'preact/hooks';
import { policyGraph } from '../../../audit/dead.js';
import type { Fit } from '../../../audit/fit.js';
import { gateShare } from '../../../audit/spending.js';
import { percent } from '../../../format.js';
import { sum } from '../../../statistics.js';
import { cost, count } from './format.js';
import { FIGURES, failureTone, readingOf } from './health.js';
import { el, note, type Props, type Tone } from './parts.js';

type Tile = [tone: Tone, value: string, detail: string];

function policyTile({ data: { verification }, words: { overview } }: Props, dead: number): Tile {
  const { ok, checks } = verification;
  const passed = `${checks.filter(({ status }) => status === 'passed').length} / ${checks.length}`;
  if (!ok) return ['bad', passed, overview.broken];
  return dead > 0 ? ['warn', passed, overview.dead(dead)] : ['good', passed, overview.holds];
}

function runsTile({ data: { runs }, words }: Props): Tile {
  const { overview } = words;
  if (runs.count === 0) return ['quiet', '–', overview.noData];
  if (runs.unreviewedT3 > 0) return ['bad', count(runs.count), overview.unreviewed(runs.unreviewedT3)];
  const totalOf = (fit: Fit): number => sum(runs.tiers.map(({ fits }) => fits[fit]));
  const off = (['not passed', 'too light', 'too heavy'] as const).filter(totalOf);
  if (off.length === 0) return ['good', count(runs.count), overview.onPlan];
  const detail = off.map((fit) => overview.fits(totalOf(fit), words.runs.fit[fit])).join(words.comma);
  return [off[0] === 'too heavy' ? 'warn' : 'bad', count(runs.count), detail];
}

function spendTile({ data: { spend }, words: { overview } }: Props): Tile {
  const share = gateShare(spend.total);
  return [
    'quiet',
    cost(spend.total.spend),
    share === undefined ? overview.noData : overview.onGates(percent(share, 0)),
  ];
}

/** The most urgent thing that is true of the gateway. What is wrong now comes before the whole period's figures. */
function routerState({ data: { router }, live, words }: Props): [Tone, string] {
  const { overview } = words;
  const { recent, total } = router;
  const models = Object.values(live?.models ?? {});
  if (live?.cutOff) return ['bad', words.cutOff];
  if (live && models.every(({ lacksKey }) => lacksKey)) return ['bad', overview.noKey];
  if (recent.failed > 0) return [failureTone(recent), overview.failing(recent.failed, recent.calls)];
  const unavailable = models.filter(({ breaker, rest }) => rest || breaker === 'open').length;
  if (unavailable > 0) return ['bad', overview.unavailable(unavailable)];
  if (total.calls === 0) return ['quiet', overview.noData];
  if (readingOf('degradation', router.series.at(-1) ?? total).state === 'far-above') return ['bad', overview.degrading];
  const outside = FIGURES.map((figure) => readingOf(figure, total).tone).filter(
    (tone) => tone === 'warn' || tone === 'bad',
  );
  return [outside.includes('bad') ? 'bad' : outside.length > 0 ? 'warn' : 'good', overview.bands(outside.length)];
}

function routerTile(props: Props): Tile {
  const [tone, detail] = routerState(props);
  const { calls } = props.data.router.total;
  return [tone, calls > 0 ? count(calls) : '–', detail];
}

export function Overview(props: Props): ComponentChild {
  const { data, words } = props;
  const { overview } = words;
  const dead = useMemo(() => policyGraph(data.policy).filter((node) => node.dead).length, [data.policy]);
  const tiles: Record<keyof typeof overview.titles, Tile> = {
    verifier: policyTile(props, dead),
    runs: runsTile(props),
    spend: spendTile(props),
    router: routerTile(props),
  };
  const links = Object.entries(tiles).map(([name, [tone, value, detail]]) =>
    h(
      'a',
      { class: `tile ${tone}`, href: `#${name}` },
      el('span', 'label', overview.titles[name as keyof typeof tiles]),
      el('strong', 'figure', value),
      el('span', 'status', detail),
    ),
  );
  return [el('div', 'tiles', links), data.skipped > 0 && note(overview.skipped(data.skipped))];
}
