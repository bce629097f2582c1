import { type ComponentChild, h } from 'preact';
import { TIERS } from '../../../tiers.js';
import { el, gatesText, note, type Props, tierTag } from './parts.js';

/** What Tiergate is, which policy this is, and what a new user has yet to do. */
export function Intro({ data: { policy, policyFolder, runs, replay }, words }: Props): ComponentChild {
  const { intro } = words;
  const tiers = TIERS.map((tier) => {
    const { work, gates } = policy.levels.tiers[tier];
    return el('li', '', tierTag(tier), ' ', words.tierWork[work] ?? work, el('small', '', gatesText(gates, words)));
  });
  const steps = [
    !replay?.turns && ['replay', intro.replay],
    policyFolder === undefined && ['init', intro.init],
    ['install HOST', intro.install],
  ].filter((step) => step !== false);
  return h(
    'div',
    { class: 'card stack', id: 'intro' },
    el('p', '', intro.what),
    el('ul', 'tiers', tiers),
    note(policyFolder === undefined ? intro.builtIn : intro.own(policyFolder || '.')),
    runs.count === 0 && [
      el('h3', '', intro.next),
      el(
        'ul',
        'next',
        steps.map(([command, purpose]) => el('li', '', el('code', 'command', `tiergate ${command}`), purpose)),
      ),
    ],
  );
}
