import { CONTENT_RULES, type ContentRule } from './content-rules.js';
import type { GradingRules } from './rules.js';
import { type Hit, wholeSpan } from './task.js';

function weightOf({ strength }: ContentRule, isWholeFile: boolean): Pick<Hit, 'tier' | 'hold'> {
  if (strength === 'trace') return { tier: 'T1' };
  return strength === 'strong' || (strength === 'use' && isWholeFile) ? { tier: 'T3' } : { tier: 'T3', hold: 'weak' };
}

/** A hit for each rule that this code matches. A hit names the file and quotes none of it, as it may hold a secret. */
export function findContentHits(rules: GradingRules, path: string, code: string, isWholeFile: boolean): Hit[] {
  return CONTENT_RULES.filter(({ name, pattern }) => !rules.contentOff.includes(name) && pattern.test(code)).map(
    (rule) => ({
      ...wholeSpan(path),
      ...weightOf(rule, isWholeFile),
      kind: 'content',
      rule: rule.name,
      pack: rule.field,
    }),
  );
}
