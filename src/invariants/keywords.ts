import { BUILTIN_VOCABULARY } from '../generated/vocabulary.js';
import { gradeTask } from '../grading/grade.js';
import { listTerms } from '../grading/listing.js';
import type { GradingRules, ListedTerm } from '../grading/rules.js';
import { differingRows } from '../patterns/table.js';
import type { PolicySource } from '../policy/policy.js';
import { type Examination, examineEach, type Invariant } from './check.js';
import { placeOf } from './grader.js';

/** With more changes than this, grading every keyword is quicker than finding those that they bear on. */
const MOST_CHANGES_TRACED = 200;

export function examineKeywords(source: PolicySource, keywords: ListedTerm[]): Examination {
  return examineEach(keywords, function* (keyword) {
    const { tier } = gradeTask(source.policy.grading, { text: keyword.sample });
    if (tier >= keyword.tier) return;
    yield {
      ...placeOf(keyword, source),
      cause: `the ${keyword.tier} keyword "${keyword.term}" is graded ${tier}`,
      remedy: `See what hides it with: tiergate grade ${JSON.stringify(keyword.sample)}`,
    };
  });
}

/**
 * The build fails unless every built-in keyword reaches its tier, and an entry bears only on a text that holds it.
 * So a keyword is in doubt only if it holds an entry that the team added, moved or switched off.
 */
function keywordsInDoubt(rules: GradingRules): ListedTerm[] {
  const changed = differingRows(BUILTIN_VOCABULARY.phrases, rules.phrases);
  // A pair that loses a verb may be sampled with another one, which the build did not try.
  const losesVerb = changed.some(({ sense }) => BUILTIN_VOCABULARY.senses[sense]?.list === 'pairVerbs');
  const isTraced = changed.length <= MOST_CHANGES_TRACED && !losesVerb;
  return listTerms(rules, isTraced ? changed.map(({ key }) => key) : undefined);
}

export const keywordsReach: Invariant<PolicySource> = {
  id: 'keywords',
  claim: 'each keyword that you added or changed gets its own tier',
  run: (source) => examineKeywords(source, keywordsInDoubt(source.policy.grading)),
};
