import type { ComponentChild } from 'preact';
import { RECENT_MINUTES, type Trouble } from '../recent-calls.js';
import { when } from './format.js';
import { failureTone } from './health.js';
import { badge, el, note, type Props } from './parts.js';

function troubleLine({ model, cause, failed, rescued, lastAt }: Trouble, { live, words }: Props): ComponentChild {
  const { troubles } = words;
  const causes: Record<string, (keys: string) => string[]> = troubles.causes;
  const statuses = Object.entries(live?.models ?? {}).filter(([id, { lacksKey }]) => (model ? id === model : lacksKey));
  const keys = [...new Set(statuses.flatMap(([, { keyVariable }]) => keyVariable ?? []))].join(troubles.or);
  const [what, remedy] = Object.hasOwn(causes, cause) ? (causes[cause]?.(keys) ?? []) : troubles.unknown;
  return el(
    'li',
    '',
    el('p', '', model && el('b', '', model, words.colon), what),
    el('p', '', remedy),
    note(troubles.met(failed, rescued, when(lastAt, words.locale, 'time'))),
  );
}

/** What went wrong in the latest calls, on which model, and what to do about it. */
export function Troubles(props: Props): ComponentChild {
  const { data, words } = props;
  const { recent } = data.router;
  if (recent.calls === 0) return null;
  const period = words.troubles.period(RECENT_MINUTES, when(recent.lastAt, words.locale));
  const tone = recent.failed > 0 ? failureTone(recent) : recent.troubles.length > 0 ? 'warn' : 'good';
  return el(
    'div',
    'card troubles',
    el('h3', '', words.troubles.title, badge(tone, words.troubles.failed(recent.failed, recent.calls))),
    note(period),
    recent.troubles.length > 0 &&
      el(
        'ul',
        'findings',
        recent.troubles.map((trouble) => troubleLine(trouble, props)),
      ),
  );
}
