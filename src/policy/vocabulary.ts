import { PACK } from '../generated/vocabulary.js';
import type { GradingSettings, VocabularyFile } from '../grading/grading.schema.js';
import type { GradingRules } from '../grading/rules.js';
import type { Located } from './yaml.js';

export function buildGradingRules(
  settings: Located<GradingSettings>,
  userFiles: readonly Located<VocabularyFile>[],
): GradingRules {
  const { negationWindow, demotionCap } = settings.value;
  const rules: GradingRules = { negationWindow, demotionCap, terms: [], negations: [] };
  for (const file of [PACK, ...userFiles.map(({ value }) => value)]) {
    const origin = { pack: file === PACK ? 'start' : 'team', own: file !== PACK };
    for (const tier of ['T3', 'T2', 'T1'] as const) {
      const terms = [...(file[tier]?.acts ?? []), ...(file[tier]?.subjects ?? [])];
      rules.terms.push(...terms.map((term) => ({ term, tier, sample: term, ...origin })));
    }
    rules.negations.push(...(file.negations ?? []).map((term) => ({ term, ...origin })));
  }
  return rules;
}
