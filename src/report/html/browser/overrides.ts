import type { ComponentChild } from 'preact';
import type { PageData } from '../data.js';
import { when } from './format.js';
import { el, foldedList, note, type Props } from './parts.js';
import type { Words } from './words/en.js';

const UNFOLDED = 5;

function overrideLine(override: PageData['overrides']['shown'][number], words: Words): ComponentChild {
  const { run, host, at, kind, from = '', to = '', reason } = override;
  const { overrides } = words;
  return el(
    'li',
    '',
    el(
      'p',
      '',
      el('b', '', kind === 'lowered' ? overrides.lowered(from, to) : overrides.waived, words.colon),
      reason || el('span', 'muted', overrides.noReason),
    ),
    note([host, run, when(at, words.locale)].join(' · ')),
  );
}

/** Each time that a person lowered a tier or waived the gates, and why. */
export function Overrides({ data: { overrides }, words }: Props): ComponentChild {
  const { count, shown } = overrides;
  if (count === 0) return null;
  const lines = shown.map((each) => overrideLine(each, words));
  return el(
    'div',
    'card overrides',
    el('h3', '', words.overrides.title),
    foldedList('findings', lines, UNFOLDED, words),
    count > shown.length && note(words.overrides.latest(shown.length, count)),
  );
}
