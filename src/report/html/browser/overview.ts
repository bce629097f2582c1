import { type ComponentChild, h } from 'preact';
import { useMemo } from 'preact/hooks';
import { policyGraph } from '../../../audit/dead.js';
import { sum } from '../../../statistics.js';
import { count } from './format.js';
import { FIGURES, readingOf } from './health.js';
import { el, note, type Props, type Tone } from './parts.js';

type Tile = [tone: Tone, value: string, detail: string];

function runsTile({ data: { runs }, words: { overview } }: Props): Tile {
  if (runs.count === 0) return ['quiet', '–', overview.noData];
  const [failed, light, heavy] = (['not passed', 'too light', 'too heavy'] as const).map((fit) =>
    sum(runs.tiers.map(({ fits }) => fits[fit])),
  ) as [number, number, number];
  const tone = failed + light > 0 ? 'bad' : heavy > 0 ? 'warn' : 'good';
  return [
    tone,
    count(runs.count),
    runs.unreviewedT3 > 0 ? overview.unreviewed(runs.unreviewedT3) : overview.fits(failed, light, heavy),
  ];
}

function routerTile({ data: { router, live }, words: { overview } }: Props): Tile {
  if (router.total.calls === 0) return ['quiet', '–', overview.noData];
  const open = Object.values(live?.breakers ?? {}).filter((state) => state === 'open').length;
  if (open > 0) return ['bad', count(router.total.calls), overview.open(open)];
  // A long healthy record must not hide a model that is failing now.
  const latest = router.series.at(-1) ?? router.total;
  if (readingOf('degradation', latest).state === 'far-above')
    return ['bad', count(router.total.calls), overview.degrading];
  const outside = FIGURES.map((figure) => readingOf(figure, router.total).tone).filter(
    (tone) => tone === 'warn' || tone === 'bad',
  );
  const tone = outside.includes('bad') ? 'bad' : outside.length > 0 ? 'warn' : 'good';
  return [tone, count(router.total.calls), overview.bands(outside.length)];
}

export function Overview(props: Props): ComponentChild {
  const { data, words } = props;
  const { overview } = words;
  const { ok, checks } = data.verification;
  const dead = useMemo(() => policyGraph(data.policy).filter((node) => node.dead).length, [data.policy]);
  const passed = checks.filter(({ status }) => status === 'passed').length;
  const tiles: Record<keyof typeof overview.titles, Tile> = {
    policy: [ok ? 'good' : 'bad', `${passed} / ${checks.length}`, ok ? overview.holds : overview.broken],
    graph: [dead > 0 ? 'warn' : 'good', count(dead), dead > 0 ? overview.someDead : overview.noneDead],
    runs: runsTile(props),
    router: routerTile(props),
  };
  const links = Object.entries(tiles).map(([name, [tone, value, detail]]) =>
    h(
      'a',
      { class: 'tile', href: `#${name}` },
      el('span', 'label', overview.titles[name as keyof typeof tiles]),
      el('strong', 'figure', value),
      el('span', `status ${tone}`, detail),
    ),
  );
  return [el('div', 'tiles', links), data.skipped > 0 && note(overview.skipped(data.skipped))];
}
