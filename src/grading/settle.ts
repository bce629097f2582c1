import { isOnlyNamed, type Request } from './request.js';
import { type GradingRules, isOwnPack } from './rules.js';
import { examine, linesIn } from './sources.js';
import { type FileFacts, type Grade, type Hit, isKeyword } from './task.js';
import { gradeOf, type TierAndBasis, tierOf } from './tier.js';
import { weighCode } from './weigh.js';

function pathsOf(files: readonly FileFacts[]): string[] {
  return files.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from]));
}

function standing({ overruled = [] }: Request, hits: readonly Hit[]): Hit[] {
  return hits.filter(({ rule }) => !overruled.includes(rule));
}

function signsOf(rules: GradingRules, request: Request, code: readonly FileFacts[]): Hit[] {
  return standing(request, examine(rules, { text: '', paths: pathsOf(code), files: code }).hits);
}

function isOwn(rules: GradingRules, hit: Hit): boolean {
  return isKeyword(hit) ? !hit.negatedBy && isOwnPack(rules, hit.pack) : hit.hold === 'own';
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

/** The tier that finished work owes: the request's grade, held against what really changed. */
export function settle(rules: GradingRules, request: Request, files: readonly FileFacts[]): Grade {
  const asked = standing(request, request.hits);
  if (files.length === 0) return gradeOf({ tier: 'T0', basis: 'unchanged' }, asked);
  const code = files.filter(({ inert }) => !inert);
  const isInert = code.length === 0;
  if (isInert && linesIn(files) <= rules.inertLines)
    return gradeOf(highestOf({ tier: 'T1', basis: 'inert' }, pinnedTier(request, asked)), asked);
  const hits = [...asked, ...signsOf(rules, request, isInert ? files : code)];
  // Much inert content deserves a review, but bears out no heavy word.
  const weighed: TierAndBasis = isInert ? { tier: 'T2', basis: 'diff' } : weighCode(rules, request, hits, code);
  return gradeOf(highestOf(weighed, pinnedTier(request, hits), heldTier(rules, request, hits)), hits);
}

/** Whether a person must confirm the task before these files are written. */
export function mustConfirmFirst(rules: GradingRules, request: Request, files: readonly FileFacts[]): boolean {
  const code = files.filter(({ inert }) => !inert);
  if (code.length === 0) return false;
  const isBorneOut = (): boolean => signsOf(rules, request, code).some(({ tier }) => tier === 'T3');
  if (request.tier === 'T3' && (!isOnlyNamed(request) || isBorneOut())) return true;
  return settle(rules, request, code).tier === 'T3';
}
