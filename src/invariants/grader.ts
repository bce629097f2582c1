import { gradeTask } from '../grading/grade.js';
import { listNegations, listTerms } from '../grading/listing.js';
import type { ListedPhrase } from '../grading/rules.js';
import type { PolicySource } from '../policy/policy.js';
import type { Position } from '../problems.js';
import { examineEach, type Invariant } from './check.js';

const FIXED_SETTINGS = [
  {
    key: 'negationWindow',
    value: 6,
    risk: 'A wider window lets a negation hide another keyword; a narrower one misses it.',
  },
  { key: 'demotionCap', value: 1, risk: 'The cap is what keeps a misread negation from skipping review.' },
] as const;

const TASKS_WITH_NO_SUBJECT = ['把那个东西弄一下', 'sort that thing out', 'zzz qqq'];

export function placeOf({ file, line }: ListedPhrase, { locate }: PolicySource): Position {
  return file === undefined ? locate(['levels', 'grading', 'include']) : { file, line };
}

export const defaultTier: Invariant<PolicySource> = {
  id: 'default-tier',
  claim: 'a request with no known keyword is T1',
  run: (source) =>
    examineEach(TASKS_WITH_NO_SUBJECT, function* (text) {
      const { tier, basis, hits } = gradeTask(source.policy.grading, { text });
      if (tier === 'T1' && basis === 'default') return;
      const culprit = listTerms(source.policy.grading).find(({ term }) => hits.some(({ rule }) => rule === term));
      yield {
        ...(culprit ? placeOf(culprit, source) : source.locate(['levels', 'grading'])),
        cause: `"${text}" names no kind of work, yet it is graded ${tier} by ${basis}`,
        remedy: 'Remove the term that matches it: it would match almost any task.',
      };
    }),
};

export const graderSettings: Invariant<PolicySource> = {
  id: 'grader-settings',
  claim: 'a negation reaches 6 characters, and lowers a task by one tier at most',
  run: ({ policy, locate }) =>
    examineEach(FIXED_SETTINGS, function* ({ key, value, risk }) {
      if (policy.grading[key] === value) return;
      const cause = `${key} is ${policy.grading[key]}`;
      yield { ...locate(['levels', 'grading', key]), cause, remedy: `Set it to ${value}. ${risk}` };
    }),
};

export const negationPhrases: Invariant<PolicySource> = {
  id: 'negation-phrases',
  claim: 'only phrases negate, never one character or a bare "not"',
  run: (source) =>
    examineEach(listNegations(source.policy.grading), function* (phrase) {
      if (!/^(.|not)$/iu.test(phrase.term.normalize('NFKC').trim())) return;
      yield {
        ...placeOf(phrase, source),
        cause: `the negation "${phrase.term}" is no phrase`,
        remedy: 'Use a phrase, such as 不改 or "do not touch". Alone, it also matches words that negate nothing.',
      };
    }),
};
