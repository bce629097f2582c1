import { higherTier } from '../tiers.js';
import { isOnlyNamed, type Request } from './request.js';
import type { GradingRules } from './rules.js';
import { examine, linesIn } from './sources.js';
import { countedTier, type FileFacts, type Grade, type Hit, isKeyword, lowered, sourceOf } from './task.js';
import { gradeOf, type TierAndBasis, tierOf } from './tier.js';

function pathsOf(files: readonly FileFacts[]): string[] {
  return files.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from]));
}

function standing({ overruled = [] }: Request, hits: readonly Hit[]): Hit[] {
  return hits.filter(({ rule }) => !overruled.includes(rule));
}

function signsOf(rules: GradingRules, request: Request, code: readonly FileFacts[]): Hit[] {
  return standing(request, examine(rules, { text: '', paths: pathsOf(code), files: code }).hits);
}

function isOwn({ senses }: GradingRules, hit: Hit): boolean {
  if (!isKeyword(hit)) return hit.hold === 'own';
  return !hit.negatedBy && senses.some(({ pack, position }) => position && pack === hit.pack);
}

function highestOf(first: TierAndBasis, ...others: (TierAndBasis | undefined)[]): TierAndBasis {
  return others.reduce<TierAndBasis>((best, each) => (each && each.tier > best.tier ? each : best), first);
}

/** What no work settles down: an explicit level, a raise, a command that was run, and the policy's own files. */
function pinnedTier({ raised }: Request, hits: readonly Hit[]): TierAndBasis {
  const pinned = hits.filter((hit) => hit.kind === 'level' || hit.kind === 'command' || hit.hold === 'pinned');
  return highestOf(tierOf(pinned, 0), raised && { tier: raised, basis: 'raised' });
}

/** What small work does not settle down: a T3 that a person confirmed, and a team's own words and paths. */
function heldTier(rules: GradingRules, { confirmed }: Request, hits: readonly Hit[]): TierAndBasis {
  const own = hits.filter((hit) => isOwn(rules, hit));
  return highestOf(tierOf(own, rules.demotionCap), confirmed ? { tier: 'T3', basis: 'confirmed' } : undefined);
}

function weighCode(rules: GradingRules, request: Request, hits: readonly Hit[], size: number): TierAndBasis {
  const words = hits.filter((hit) => sourceOf(hit) === 'words');
  const work = hits.filter((hit) => sourceOf(hit) !== 'words');
  const graded = highestOf(tierOf(hits, rules.demotionCap), { tier: request.tier, basis: 'keyword' });
  const highest = hits.reduce((tier, hit) => higherTier(tier, hit.tier), request.tier);
  // Real code under a T3 hit is reviewed, whatever the cap.
  const floor = lowered(highest, Math.min(rules.demotionCap, 1));
  if (graded.tier <= floor) return { tier: floor, basis: graded.tier < floor ? 'cap' : graded.basis };
  if (graded.tier === 'T2')
    return size <= rules.smallLines && work.length === 0 ? { tier: floor, basis: 'small' } : graded;
  const heavy = work.filter(({ tier }) => tier === 'T3');
  const strong = heavy.find(({ hold }) => hold !== 'weak');
  if (strong) return tierOf([strong], 0);
  const isFeared = request.tier === 'T3' || words.some((hit) => !hit.negatedBy && countedTier(hit) === 'T3');
  if (isFeared && heavy.length > 0) return { tier: 'T3', basis: 'two-signs' };
  if (isFeared && !isOnlyNamed(request) && size > rules.smallLines) return graded;
  return { tier: floor, basis: 'one-sign' };
}

/** The tier that finished work owes: the request's grade, held against what really changed. */
export function settle(rules: GradingRules, request: Request, files: readonly FileFacts[]): Grade {
  const asked = standing(request, request.hits);
  if (files.length === 0) return gradeOf({ tier: 'T0', basis: 'unchanged' }, asked);
  let code = files.filter(({ inert }) => !inert);
  if (code.length === 0) {
    if (linesIn(files) <= rules.inertLines)
      return gradeOf(highestOf({ tier: 'T1', basis: 'inert' }, pinnedTier(request, asked)), asked);
    code = [...files];
  }
  const hits = [...asked, ...signsOf(rules, request, code)];
  const size = code.some(({ lines }) => lines === undefined) ? Number.POSITIVE_INFINITY : linesIn(code);
  const weighed = weighCode(rules, request, hits, size);
  return gradeOf(highestOf(weighed, pinnedTier(request, hits), heldTier(rules, request, hits)), hits);
}

/** Whether a person must confirm the task before these files are written. */
export function mustConfirmFirst(rules: GradingRules, request: Request, files: readonly FileFacts[]): boolean {
  const code = files.filter(({ inert }) => !inert);
  if (code.length === 0) return false;
  return (request.tier === 'T3' && !isOnlyNamed(request)) || settle(rules, request, code).tier === 'T3';
}
