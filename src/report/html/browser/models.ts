import type { ComponentChild } from 'preact';
import type { Latency, ModelHealth } from '../router-health.js';
import { count, duration, when } from './format.js';
import { badge, bar, el, note, type Props, table } from './parts.js';

const BREAKER_TONES = { closed: 'good', 'half-open': 'warn', open: 'bad' } as const;

function stateOf({ model, breaker: recorded }: ModelHealth, { data, live, words }: Props): ComponentChild {
  const { models } = words;
  if (live?.cutOff) return badge('quiet', models.unknown);
  const status = live && Object.hasOwn(live.models, model) ? live.models[model] : undefined;
  if (live && !status) return badge('quiet', models.unused);
  if (status?.lacksKey) return [badge('warn', models.noKey), el('small', '', models.setKey(status.keyVariable ?? ''))];
  if (status?.rest) {
    const { cause, until } = status.rest;
    return [badge('bad', models.rest[cause]), el('small', '', models.until(when(until, words.locale, 'time')))];
  }
  const breaker = status?.breaker ?? recorded;
  const isFailing = data.router.recent.troubles.some((trouble) => trouble.model === model);
  if (breaker === 'closed' && isFailing) return badge('warn', models.failing);
  return badge(BREAKER_TONES[breaker], models.breaker[breaker]);
}

function times(latency?: Latency): string {
  return latency ? [latency.p50, latency.p95, latency.p99].map(duration).join(' · ') : '–';
}

export function Models(props: Props): ComponentChild {
  const { data, live, words } = props;
  const idle = Object.keys(live?.models ?? {}).filter((id) => !data.router.models.some(({ model }) => model === id));
  const models = [
    ...data.router.models,
    ...idle.map((model): ModelHealth => ({ model, breaker: 'closed', opened: 0, answers: 0, faults: 0 })),
  ];
  if (models.length === 0) return null;
  const slowest = Math.max(...models.map(({ firstToken }) => firstToken?.p95 ?? 0));
  const rows = models.map((health) => {
    const { model, opened, answers, faults, firstToken, whole } = health;
    const spread =
      firstToken &&
      bar([
        { share: firstToken.p50 / slowest, tone: 'accent' },
        { share: (firstToken.p95 - firstToken.p50) / slowest, tone: 'faint' },
      ]);
    return [
      el('span', 'name', model),
      [stateOf(health, props), opened > 0 && el('small', '', words.models.opened(opened))],
      count(answers),
      count(faults),
      [times(firstToken), spread],
      times(whole),
    ];
  });
  return el(
    'div',
    'card wide models',
    table(words.models.title, words.models.headings, rows, [2, 3]),
    note(words.models.key, !live && words.models.asRecorded),
  );
}
