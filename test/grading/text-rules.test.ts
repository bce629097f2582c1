import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lexiconOf } from '../../src/grading/text/lexicon.js';
import { read } from '../../src/grading/text/reading.js';
import { IGNORING_RULES } from '../../src/grading/text/rules/ignored.js';
import { MENTION_RULES } from '../../src/grading/text/rules/mentions.js';
import { NEGATION_RULES } from '../../src/grading/text/rules/negations.js';
import { PAIR_RULES } from '../../src/grading/text/rules/pairs.js';
import { LEVEL_TAG, PASTED_TEXT } from '../../src/grading/text/rules/patterns.js';
import { REQUEST_RULES } from '../../src/grading/text/rules/requests.js';
import { grade, RULES } from './support.js';

const DOCS = readFileSync(new URL('../../docs/grading.md', import.meta.url), 'utf8');

const isNamedByHit = ({ name }, text) => grade(text).hits.some(({ readBy }) => readBy === name);
function appliesToPhrase(rule, text) {
  const reading = read(lexiconOf(RULES), text, 0, text.length);
  return reading.phrases.some((phrase) => phrase.roles & (rule.on ?? -1) && rule.applies(reading, phrase));
}

describe.each([
  ...[...NEGATION_RULES, ...PAIR_RULES, ...MENTION_RULES, LEVEL_TAG, PASTED_TEXT].map((rule) => [
    rule.name,
    rule,
    isNamedByHit,
  ]),
  ...[...IGNORING_RULES, ...REQUEST_RULES].map((rule) => [rule.name, rule, appliesToPhrase]),
])('%s', (name, rule, applies) => {
  test('applies to its example, and not to its counter-example', () => {
    expect([applies(rule, rule.example), applies(rule, rule.counterExample)]).toEqual([true, false]);
  });

  test('is in the docs, with its reach', () => {
    const reach = typeof rule.reach === 'object' ? `${rule.reach.english} / ${rule.reach.chinese}` : (rule.reach ?? '');
    expect(DOCS).toContain(`| \`${name}\` | ${reach} |`.replace('|  |', '| |'));
  });
});

test.each([
  ['light-work-after', 12, 'Update the database …docs'],
  ['light-work-before', 12, 'A typo …protocol'],
  ['names-a-screen', 12, 'Move the payment …button'],
  ['act-as-a-noun', 2, 'Fix our deploy …guide'],
  ['small-addition', 2, 'Add …flag'],
  ['small-addition', 12, '新增…默认值'],
  ['light-heading', 24, 'docs: …protocol'],
  ['commit-type', 24, 'feat: …typo'],
  ['hint-after-small-work', 24, 'Fix …dashboard'],
  ['hint-before-small-work', 24, 'The dashboard …is empty'],
  ['verb-then-object', 5, 'Drop …column'],
  ['verb-then-object', 10, '删除…字段'],
  ['object-then-verb', 8, '把字段…删除'],
  ['verb-after-a-look-up', 12, 'Find the indexes, …drop them'],
])('%s reaches across %i and no more, in "%s"', (name, reach, text) => {
  const filler = /[a-z]/.test(text) ? 'blah ' : '甲';
  const reaches = (count) => isNamedByHit({ name }, text.replace('…', filler.repeat(count)));
  expect([reaches(reach), reaches(reach + 1)]).toEqual([true, false]);
});
