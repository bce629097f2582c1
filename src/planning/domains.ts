import { matchesPath } from '../grading/paths.js';
import type { Task } from '../grading/task.js';
import { tokenize } from '../grading/text/tokens.js';
import { keyIn } from '../grading/vocabulary/entries.js';
import { expandPattern } from '../patterns/expand.js';
import { lookUp, type Policy } from '../policy/policy.js';
import { tierRank } from '../tiers.js';

/** A domain that fits a task, and the entry of its `match` that does. */
export interface DomainMatch {
  domain: string;
  by: 'path' | 'word';
  entry: string;
}

/** The text's words in the form that the grader compares, so that case, script and inflection do not matter. */
function foldedWords(text: string): string {
  const tokens = tokenize(text).slice(0, -1);
  return `|${tokens.map(({ word }) => word.key).join('|')}|`;
}

function termsOf(patterns: readonly string[] = []): string[] {
  return patterns.flatMap((pattern) => expandPattern(pattern.normalize('NFKC')) ?? pattern);
}

/** A folder may be written with no slash at its end. */
function isUnder(key: string, path: string): boolean {
  return matchesPath(key, path) || (!/[/*]$/.test(key) && matchesPath(`${key}/`, path));
}

function findMatches({ domains }: Policy, { text, paths = [] }: Task): DomainMatch[] {
  const candidates = Object.entries(domains).flatMap(([domain, { match }]) => (match ? { domain, match } : []));
  if (candidates.length === 0) return [];
  // The second reading finds "refund" in `issueRefund`.
  const words = foldedWords(`${text}\n${text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')}`);
  return candidates.flatMap(({ domain, match }): DomainMatch[] => [
    ...termsOf(match.paths)
      .filter((entry) => paths.some((path) => isUnder(keyIn('paths', entry), path)))
      .map((entry) => ({ domain, by: 'path' as const, entry })),
    ...termsOf(match.words)
      .filter((entry) => words.includes(foldedWords(entry)))
      .map((entry) => ({ domain, by: 'word' as const, entry })),
  ]);
}

/**
 * The domains that fit a task, with those that fitted it earlier. The first one leads: the heaviest usual tier, then a
 * path before a word, then the longer entry, then the id.
 */
export function matchDomains(policy: Policy, task: Task, earlier: readonly DomainMatch[] = []): DomainMatch[] {
  const weight = ({ domain }: DomainMatch): number => tierRank(lookUp(policy.domains, domain)?.tier ?? 'T0');
  const ranked = [...earlier, ...findMatches(policy, task)]
    .filter(({ domain }) => lookUp(policy.domains, domain))
    .sort(
      (a, b) =>
        weight(b) - weight(a) ||
        Number(b.by === 'path') - Number(a.by === 'path') ||
        b.entry.length - a.entry.length ||
        (a.domain < b.domain ? -1 : 1),
    );
  return ranked.filter(({ domain }, at) => ranked.findIndex((other) => other.domain === domain) === at);
}

/** The guidance of the domains that fit a task but do not lead it, and of the nested policies that it reaches. */
export function otherGuidance(policy: Policy, leading: string, matches: readonly DomainMatch[]): string[] {
  const others = matches.filter(({ domain }) => domain !== leading);
  const guidance = others.flatMap(({ domain }) => lookUp(policy.domains, domain)?.guidance?.trim() || []);
  return [...guidance, ...(policy.nestedGuidance ?? [])];
}
