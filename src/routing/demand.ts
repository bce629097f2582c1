import { type Grade, type GradingRules, gradeTask } from '../grading/index.js';
import { higherTier, type Tier } from '../tiers.js';
import { findFiles } from './files.js';
import type { RoutingSettings } from './models.schema.js';
import { estimateTokens } from './tokens.js';

/** From the least to the most demanding. */
export const TASK_TYPES = ['question', 'change', 'refactor', 'architecture'] as const;
export type TaskType = (typeof TASK_TYPES)[number];

/** What the user's own words ask for. The system prompt, tools and tool output have no part in it. */
export interface Demand {
  /** Absent for words that ask for nothing new, such as "continue". */
  tier?: Tier;
  type: TaskType;
  files: number;
  tokens: number;
  /** What a trained scorer made of the words. */
  learnedScore?: number;
}

/** From 0 to 1: how much a request would gain from the slow gear. */
export type Scorer = (request: string) => number;

export const NO_DEMAND: Demand = { type: 'question', files: 0, tokens: 0 };

const CONTINUATION =
  /^(?:(?:ok(?:ay)?|yes|please|continue|proceed|go (?:on|ahead)|keep going|thanks|继续|繼續|好的?|请|請|可以|接着|吧)[\s\p{P}]*){1,6}$/iu;
const FALSE_FRIENDS = /设计(?:[师稿图]|模式)|設計(?:[師稿圖]|模式)|\bby design\b|\bdesign (?:pattern|token)s?\b/gi;
const FULL_WIDTH = /[０-９Ａ-Ｚａ-ｚ．／]/g;

function patternOf(words: readonly string[]): RegExp {
  const forms = words.map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return /^[a-z ]+$/i.test(word) ? `\\b(?:${literal}s?|${literal.replace(/e$/, '')}ing)\\b` : literal;
  });
  return new RegExp(forms.join('|') || '(?!)', 'gi');
}

/** Whether one of the words stands in the text, other than where the grader found it negated. */
function asksFor(words: RegExp, prose: string, { hits }: Grade): boolean {
  if (prose.search(words) < 0) return false;
  const negated = new Uint8Array(prose.length);
  for (const { negatedBy, start, end } of hits) if (negatedBy) negated.fill(1, start, end);
  for (const { index } of prose.matchAll(words)) if (!negated[index]) return true;
  return false;
}

export function demandReader(
  grading: GradingRules,
  settings: RoutingSettings['choice'],
  scorer?: Scorer,
): (request: string) => Demand {
  const refactor = patternOf(settings.refactorWords);
  const architecture = patternOf(settings.architectureWords);
  const typeOf = (prose: string, grade: Grade): TaskType => {
    if (asksFor(architecture, prose, grade)) return 'architecture';
    if (asksFor(refactor, prose, grade)) return 'refactor';
    return grade.tier === 'T0' ? 'question' : 'change';
  };
  return (text) => {
    if (CONTINUATION.test(text)) return NO_DEMAND;
    const grade = gradeTask(grading, { text });
    const { files, prose } = findFiles(text.replace(FULL_WIDTH, (wide) => wide.normalize('NFKC')));
    const type = typeOf(
      prose.replace(FALSE_FRIENDS, (friend) => ' '.repeat(friend.length)),
      grade,
    );
    return { tier: grade.tier, type, files, tokens: estimateTokens(text), learnedScore: scorer?.(text) };
  };
}

export function higherOf(a: Tier | undefined, b: Tier | undefined): Tier | undefined {
  return a && b ? higherTier(a, b) : (a ?? b);
}

/** A conversation demands as much as its most demanding turn, so a gateway that never saw it still gets it right. */
export function combineDemands(a: Demand, b: Demand): Demand {
  return {
    tier: higherOf(a.tier, b.tier),
    type: TASK_TYPES.indexOf(a.type) > TASK_TYPES.indexOf(b.type) ? a.type : b.type,
    files: Math.max(a.files, b.files),
    tokens: Math.max(a.tokens, b.tokens),
    learnedScore: b.learnedScore === undefined ? a.learnedScore : Math.max(a.learnedScore ?? 0, b.learnedScore),
  };
}
