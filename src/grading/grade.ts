import { higherTier, TIERS, type Tier, tierRank } from '../tiers.js';
import type { GradingRules } from './rules.js';
import type { Basis, Grade, Hit, Task } from './task.js';

export type { Basis, Grade, Hit, Span, Task } from './task.js';

export interface GradeOptions {
  /** The task is known to change something, as at its first write, so it is never T0. */
  changing?: boolean;
}

function findHits(rules: GradingRules, text: string): Hit[] {
  return rules.terms.flatMap(({ term, tier, pack }): Hit[] => {
    const start = text.indexOf(term);
    if (start < 0) return [];
    const before =
      text
        .slice(0, start)
        .split(/[，。、；,.;]/)
        .at(-1) ?? '';
    const phrase = rules.negations.find((n) => before.slice(-n.term.length - rules.negationWindow).includes(n.term));
    const at = phrase ? text.lastIndexOf(phrase.term, start) : 0;
    const negatedBy = phrase && { text: phrase.term, start: at, end: at + phrase.term.length };
    return [{ text: term, start, end: start + term.length, tier, kind: 'act', rule: term, pack, negatedBy }];
  });
}

export function gradeTask(rules: GradingRules, task: Task, options: GradeOptions = {}): Grade {
  const text = task.text.toLowerCase();
  const hits = findHits(rules, [text, ...(task.paths ?? []), ...(task.commands ?? [])].join(';'));
  const grade = (tier: Tier, basis: Basis): Grade => ({ tier, basis, hits, needsConfirmation: tier === 'T3' });
  const highest = (some: Hit[]): Tier => some.reduce<Tier>((tier, hit) => higherTier(tier, hit.tier), 'T1');
  const changing = options.changing || task.paths?.length;
  if (!changing && /^(what|why|how|explain|解释|什么|为什么)/.test(text)) return grade('T0', 'read-only');
  if (hits.length === 0) return grade('T1', 'default');
  const live = hits.filter((hit) => !hit.negatedBy);
  if (live.length === 0) return grade(highest(hits), 'all-negated');
  const floor = TIERS[tierRank(highest(hits)) - rules.demotionCap] ?? 'T1';
  return floor > highest(live) ? grade(floor, 'cap') : grade(highest(live), 'keyword');
}
