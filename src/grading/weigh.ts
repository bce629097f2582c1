import { higherTier } from '../tiers.js';
import { isOnlyNamed, type Request } from './request.js';
import type { GradingRules } from './rules.js';
import { definitionsIn, linesIn } from './sources.js';
import { countedTier, type FileFacts, type Hit, isKeyword, lowered } from './task.js';
import { type TierAndBasis, tierOf } from './tier.js';

/** Finished work that holds real code, with its hits sorted by what they show. */
interface Work {
  request: Request;
  /** The keywords that are neither negated nor only mentioned. */
  words: Hit[];
  /** Those of them that are T3. */
  feared: Hit[];
  /** The hits on the names of its files, and on what they hold. */
  names: Hit[];
  content: Hit[];
  isFewLines: boolean;
  /** It is a few lines, or some more that add no function or class or that the request calls light work. */
  isSmall: boolean;
  isSeen: boolean;
  /** It is small, and the request calls it a fix or light work. */
  isSmallFix: boolean;
  /** It stays in one file, adds no function or class, and is not large. */
  isLocal: boolean;
}

const isHeavy = ({ tier }: Hit): boolean => tier === 'T3';
/** A pack of keywords is named for its field and language, and a content rule's pack is its field. */
const isOfField = ({ pack }: Hit, field: string): boolean => pack.startsWith(field);
const isInFileName = ({ text, rule }: Hit): boolean =>
  text
    .slice(text.lastIndexOf('/') + 1)
    .toLowerCase()
    .includes(rule);

function echoes(words: readonly Hit[], content: readonly Hit[]): boolean {
  return content.some(({ pack }) => words.some((word) => isOfField(word, pack)));
}

/** The ways in which two weak signs agree. */
const AGREEMENTS: readonly ((work: Work) => boolean)[] = [
  // Sensitive code changed, in a file or under a request that is heavy too.
  ({ content, names, feared }) => content.some(isHeavy) && (names.some(isHeavy) || feared.length > 0),
  // The request is heavy, and so is the name of a file itself.
  ({ feared, names }) => feared.length > 0 && names.some((hit) => isHeavy(hit) && isInFileName(hit)),
  // The request is heavy, and a folder's name or the changed lines bear it out. In a product about payments or data
  // every small fix would pass that test, so there it counts only for access and releases, where one line is enough.
  ({ request, feared, names, content, isSmallFix }) => {
    // A long text names so much that some word of it would always be borne out.
    if (isOnlyNamed(request)) return names.some(isHeavy);
    const words = feared.filter((word) => !isSmallFix || isOfField(word, 'security') || isOfField(word, 'release'));
    return words.length > 0 && (names.length > 0 || echoes(words, content));
  },
];

/** T3 words stand over work that is not small if they ask for a step or are about access, or if the work is unseen. */
function standsAlone({ request, feared, isSmall, isSeen }: Work): boolean {
  if (request.tier !== 'T3' || isSmall || isOnlyNamed(request)) return false;
  return !isSeen || feared.some((word) => word.kind === 'act' || isOfField(word, 'security'));
}

/** A small change is still reviewed if it stops a test, is about access, or is more than a few lines of a feature. */
function needsReviewThoughSmall({ words, content, isFewLines }: Work): boolean {
  const weighty = words.filter(({ tier }) => tier > 'T1');
  return (
    content.some(({ tier }) => tier === 'T2') ||
    weighty.some((word) => isOfField(word, 'security') || (word.kind === 'act' && !isFewLines))
  );
}

function workOf(rules: GradingRules, request: Request, hits: readonly Hit[], code: readonly FileFacts[]): Work {
  const words = hits.filter((hit) => isKeyword(hit) && !hit.negatedBy && countedTier(hit) === hit.tier);
  const isCalledLight = words.some(({ kind }) => kind === 'light');
  const size = code.some(({ lines }) => lines === undefined) ? Number.POSITIVE_INFINITY : linesIn(code);
  const isSeen = !code.some(({ unseen }) => unseen);
  const isFewLines = size <= rules.smallLines;
  const isSmall = isFewLines || (isSeen && size <= rules.mediumLines && (isCalledLight || definitionsIn(code) <= 0));
  return {
    request,
    words,
    feared: words.filter(isHeavy),
    names: hits.filter(({ kind }) => kind === 'path'),
    content: hits.filter(({ kind }) => kind === 'content'),
    isSeen,
    isFewLines,
    isSmall,
    isSmallFix: isSmall && isCalledLight,
    isLocal: isSeen && code.length === 1 && size <= rules.largeLines && definitionsIn(code) <= 0,
  };
}

/** The tier of real code: raised by its signs without limit, and lowered by one tier at most. */
export function weighCode(
  rules: GradingRules,
  request: Request,
  hits: readonly Hit[],
  code: readonly FileFacts[],
): TierAndBasis {
  const work = workOf(rules, request, hits, code);
  const highest = hits.reduce((tier, hit) => higherTier(tier, hit.tier), request.tier);
  // No setting of the cap lets real code under a T3 hit go without a review.
  const floor = lowered(highest, Math.min(rules.demotionCap, 1));
  const found = tierOf(hits, rules.demotionCap);
  const graded: TierAndBasis = found.tier < request.tier ? { tier: request.tier, basis: 'keyword' } : found;
  if (graded.tier <= floor) return graded.tier < floor ? { tier: floor, basis: 'cap' } : graded;
  // Words such as "add" or "improve" fear a feature, and local work with no sign of its own does not bear that out.
  const isUnfounded = work.isLocal && hits.every((hit) => hit.tier < 'T2' || isKeyword(hit));
  if (graded.tier === 'T2')
    return (work.isSmall || isUnfounded) && !needsReviewThoughSmall(work) ? { tier: floor, basis: 'small' } : graded;
  const strong = [...work.names, ...work.content].filter((hit) => isHeavy(hit) && hit.hold !== 'weak');
  if (strong.length > 0) return tierOf(strong, 0);
  if (AGREEMENTS.some((agrees) => agrees(work))) return { tier: 'T3', basis: 'two-signs' };
  return standsAlone(work) ? graded : { tier: floor, basis: 'one-sign' };
}
