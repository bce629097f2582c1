import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listTerms } from '../../src/grading/listing.js';
import { examineKeywords, keywordsReach } from '../../src/invariants/keywords.js';
import { parseWithDefaults } from '../../src/loading/load.js';
import { policyFiles } from '../support/policy.js';

const withWords = (words) => parseWithDefaults(policyFiles({ 'orchestration/vocabulary/own.yaml': words }));
const builtin = withWords({});
const terms = listTerms(builtin.policy.grading);
const gradeAll = (source) => examineKeywords(source, listTerms(source.policy.grading));

test('every built-in keyword reaches its tier', () => {
  expect(terms.length).toBeGreaterThan(1000);
  expect(gradeAll(builtin).faults).toEqual([]);
});

test('a false friend that hides a built-in keyword is found', () => {
  const pair = terms.find(({ term, sample, tier }) => term !== sample && tier === 'T3');
  const { faults } = keywordsReach.run(withWords({ falseFriends: [pair.sample] }));
  expect(faults.map(({ cause }) => cause).join()).toContain(`"${pair.term}"`);
});

test('a pair that is switched off is no longer a keyword', () => {
  const { term } = terms.find(({ term, sample, tier }) => term !== sample && tier === 'T3');
  expect(listTerms(withWords({ off: [term] }).policy.grading).map((each) => each.term)).not.toContain(term);
});

test('grading only the keywords in doubt finds what grading them all finds', () => {
  const plain = terms.filter(({ sample }) => /^[\p{L} ]{4,}$/u.test(sample));
  const heavy = fc.constantFrom(...plain.filter(({ tier }) => tier > 'T1').map(({ sample }) => sample));
  const pair = fc.constantFrom(...plain.filter(({ term, sample }) => term !== sample).map(({ sample }) => sample));
  const opening = heavy.map((sample) => (sample.includes(' ') ? sample.split(' ')[0] : sample.slice(0, 2)));
  const list = fc.constantFrom('falseFriends', 'negations', 'light', 'minor');
  const edit = fc.oneof(
    fc.tuple(list, fc.oneof(pair, opening)).map(([name, words]) => ({ [name]: [words] })),
    fc.constantFrom(...plain).map(({ term }) => ({ off: [term] })),
  );
  let found = 0;
  fc.assert(
    fc.property(edit, (words) => {
      const source = withWords(words);
      const { faults } = keywordsReach.run(source);
      found += faults.length;
      expect(faults).toEqual(gradeAll(source).faults);
    }),
    { seed: 7, numRuns: 30 },
  );
  expect(found).toBeGreaterThan(0);
});
