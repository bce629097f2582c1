import { type ComponentChild, h } from 'preact';
import { badge, el, folded, foldedList, note, type Props, place } from './parts.js';

const FINDINGS_UNFOLDED = 3;
const TONES = { passed: 'good', failed: 'bad', skipped: 'quiet' } as const;

/** A failed check stands in the open, with its findings. The others are folded away. */
export function Verifier({ data: { verification }, words }: Props): ComponentChild {
  const { ok, checks, findings } = verification;
  const lineOf = ({ id, claim, status }: (typeof checks)[number]): ComponentChild => {
    const found = findings
      .filter(({ check }) => check === id)
      .map((finding) => el('li', '', place(finding), el('p', '', finding.cause), note(finding.remedy)));
    return el(
      'li',
      'check',
      el(
        'p',
        '',
        badge(TONES[status], words.verifier.status[status]),
        ' ',
        el('code', '', id),
        ' ',
        el('span', 'claim', words.verifier.claims[id] ?? claim),
      ),
      found.length > 0 && foldedList('findings', found, FINDINGS_UNFOLDED, words),
    );
  };
  const failed = checks.filter(({ status }) => status === 'failed');
  const others = checks.filter(({ status }) => status !== 'failed');
  return h(
    'div',
    { class: 'card', id: 'verifier' },
    el(
      'h3',
      '',
      words.verifier.summary(checks.length, failed.length),
      badge(ok ? 'good' : 'bad', 'tiergate verify-tiers'),
    ),
    failed.length > 0 && el('ul', '', failed.map(lineOf)),
    folded(words.verifier.others(others.length, ok), el('ul', '', others.map(lineOf))),
  );
}
