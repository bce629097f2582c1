import type { ComponentChild } from 'preact';
import { percent } from '../../../format.js';
import type { PageData } from '../data.js';
import { count, when } from './format.js';
import { badge, el, empty, findingsText, foldedList, note, type Props, tierTag } from './parts.js';
import type { Words } from './words/en.js';

type Gate = PageData['gates'][number];
const TONES = { keep: 'good', demote: 'warn', 'no evidence': 'quiet' } as const;
const CATCHES_UNFOLDED = 3;

function catchLine(
  { run, task, tier, at, findings, sentBack, possibleUnderGrading }: Gate['catches'][number],
  words: Words,
): ComponentChild {
  const what = [
    words.gates.task(task),
    findingsText(findings, words),
    sentBack && words.gates.sentBack,
    when(at, words.locale, 'day'),
  ];
  const flag = possibleUnderGrading && el('span', 'status warn', words.gates.underGraded);
  return el('li', '', tierTag(tier), el('div', '', el('b', '', run), note(what.filter(Boolean).join(' · ')), flag));
}

function evidenceOf(gate: Gate, words: Words): ComponentChild {
  const { gates } = words;
  if (gate.fired === 0 && gate.catchCount === 0) return note(gates.neverFired);
  if (gate.catchCount === 0) {
    return [
      el('p', '', el('strong', 'figure', 0), gates.caughtNothing(gate.fired)),
      note(
        gate.verdict === 'demote' && gates.doubt(percent(gate.catchRateUpTo ?? 1, 0)),
        gate.verdict === 'no evidence' && gates.tooFew,
        gate.required && gates.required,
      ),
    ];
  }
  const lines = gate.catches.map((each) => catchLine(each, words));
  return [
    el('p', '', el('strong', 'figure', count(gate.catchCount)), gates.caught(gate.catchCount, gate.sentBack)),
    note(words.gates.findings(findingsText(gate.findings, words) || '–')),
    foldedList('catches', lines, CATCHES_UNFOLDED, words),
  ];
}

export function Gates({ data, words }: Props): ComponentChild {
  if (data.gates.every(({ fired, catchCount, earlierCatches }) => fired + catchCount + earlierCatches === 0))
    return empty(words.gates.empty, 'report --runs DIR', 'audit --runs DIR');
  const cards = data.gates.map((gate) =>
    el(
      'div',
      'card stack',
      el('h3', '', words.kind[gate.gate], badge(TONES[gate.verdict], words.gates.verdict[gate.verdict])),
      evidenceOf(gate, words),
      gate.earlierCatches > 0 && note(words.gates.earlier(gate.earlierCatches)),
      gate.selfChecks + gate.unreadable > 0 && note(words.gates.notCounted(gate.selfChecks, gate.unreadable)),
    ),
  );
  return el('div', 'thirds', cards);
}
