import { readTable } from '../patterns/table.js';
import { matchesName, matchesSequence } from '../patterns/wildcard.js';
import { remembered } from '../remember.js';
import type { Tier } from '../tiers.js';
import { type GradingRules, type ListName, oncePerRules, type Sense } from './rules.js';
import { type Hit, heaviest, lowered, wholeSpan } from './task.js';

interface PathRule {
  key: string;
  term: string;
  sense: Sense;
  isWord: boolean;
  /** A built-in tier for a folder such as `/etc/`, which is not meant for a project's folder of that name. */
  isOfSystem: boolean;
  /** Text that each matching path holds, which spares most rules the full match. */
  needle: string;
}

/** Folders further up name the product, not the file: all of `com/acme/payments/...` is not payment code. */
const NAMING_SEGMENTS = 3;

const WORD = /^[a-z\d]+$/;
/** A part of a glob that has no wildcard. */
const PLAIN_NAME = /(?<![^/])[^/*]+(?![^/])/;

/** A file's ending with its dot, or nothing. */
function endingOf(name: string): string {
  return /\.[a-z\d]+$/.exec(name)?.[0] ?? '';
}

/** The rules by their word, or by a name or else the ending that their glob asks for. */
const pathRulesOf = oncePerRules(({ paths, senses }) => {
  const index = new Map<string, PathRule[]>();
  for (const { key, term, sense: at } of readTable(paths)) {
    const sense = senses[at] as Sense;
    const isOfSystem = key[0] === '/' && !!sense.tier && !sense.position;
    const isWord = WORD.test(key);
    const name = isWord ? key : PLAIN_NAME.exec(key)?.[0];
    const needle = name ?? key.split(/[*/]/).reduce((most, piece) => (piece.length > most.length ? piece : most));
    const slot = name ?? endingOf(key);
    if (!index.has(slot)) index.set(slot, []);
    index.get(slot)?.push({ key, term, sense, isWord, isOfSystem, needle });
  }
  return index;
});

function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of path.normalize('NFKC').trim().split(/[\\/]/)) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '.' && (segment !== '' || segments.length === 0)) segments.push(segment);
  }
  return segments;
}

function wordsOf(segments: readonly string[]): Set<string> {
  // Nor does a folder with a long name, such as `acme-auth-demo-client`, say what each file in it is.
  const naming = segments.filter(
    (segment, index) => index === segments.length - 1 || segment.split(/[-_. ]/).length <= 2,
  );
  const spaced = naming.join(' ').replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])/g, ' ');
  const words = new Set(spaced.toLowerCase().split(/[^a-z\d]+/));
  for (const word of [...words]) if (word.endsWith('s')) words.add(word.slice(0, -1));
  return words;
}

/** As in .gitignore, a glob matches at any depth unless it starts with `/`, and a folder's rule covers its files. */
function matchesGlob(glob: string, segments: readonly string[]): boolean {
  const pattern = glob.replace(/\/$/, '/**').split('/');
  if (pattern[0] !== '') pattern.unshift('**');
  else if (segments[0] !== '') pattern.shift();
  return matchesSequence(pattern, segments, '**', matchesName);
}

/** Whether a path fits one entry, in the folded form of the vocabulary's table. */
export function matchesPath(key: string, path: string): boolean {
  const segments = segmentsOf(path);
  const folded = segments.map((segment) => segment.toLowerCase());
  return WORD.test(key) ? wordsOf(segments.slice(-NAMING_SEGMENTS)).has(key) : matchesGlob(key, folded);
}

function rulesMatching(rules: GradingRules, segments: readonly string[]): PathRule[] {
  const words = wordsOf(segments.slice(-NAMING_SEGMENTS));
  const folded = segments.map((segment) => segment.toLowerCase());
  const whole = folded.join('/');
  const isAbsolute = folded[0] === '';
  const index = pathRulesOf(rules);
  const matching: PathRule[] = [];
  for (const slot of new Set([...words, ...folded, endingOf(whole), ''])) {
    for (const rule of index.get(slot) ?? []) {
      if (rule.isOfSystem && !isAbsolute) continue;
      if (rule.isWord ? words.has(slot) : whole.includes(rule.needle) && matchesGlob(rule.key, folded))
        matching.push(rule);
    }
  }
  return matching;
}

/** What the path rules say of one file. */
export interface PathFacts {
  /** The lists of the vocabulary that name the file. */
  lists: ReadonlySet<ListName>;
  /** It is no doc, test, example or the like. */
  isSource: boolean;
  /** A rule of the team's own gives it a tier. */
  isPlaced: boolean;
  /** The heaviest rule that raises it. */
  hit?: Hit;
}

const LIGHT_LISTS: readonly ListName[] = ['lightPaths', 'inertPaths', 'testPaths'];

function isOwn({ sense }: PathRule): boolean {
  return sense.position !== undefined;
}

/** A team that gives a folder a tier replaces the built-in rules there, except those for the policy's own files. */
function rulesInForce(matching: readonly PathRule[]): PathRule[] {
  const tiered = matching.filter(({ sense }) => sense.tier);
  const isReplaced = tiered.some((rule) => isOwn(rule) && rule.sense.list === 'paths' && rule.key.includes('/'));
  return isReplaced ? tiered.filter((rule) => isOwn(rule) || rule.sense.list === 'pinnedPaths') : tiered;
}

function holdOf(rule: PathRule): Hit['hold'] {
  if (rule.sense.list === 'pinnedPaths') return 'pinned';
  if (rule.sense.list === 'weakPaths' && rule.sense.tier === 'T3') return 'weak';
  return isOwn(rule) ? 'own' : undefined;
}

export const examinePath = remembered((rules: GradingRules, path): PathFacts => {
  const matching = rulesMatching(rules, segmentsOf(path));
  const lists = new Set(matching.map(({ sense }) => sense.list));
  const isSource = !LIGHT_LISTS.some((list) => lists.has(list));
  const hits = rulesInForce(matching).flatMap((rule): Hit[] => {
    const { term, sense, isWord, key } = rule;
    // The user's own rules, and those for a hidden folder such as the policy's, hold for light files too.
    const isFirm = isOwn(rule) || /^\.(?!github)\w+\//.test(key);
    const isLowered = !isFirm && (lists.has('routinePaths') || (isWord && lists.has('surfacePaths')));
    const tier = lowered(sense.tier as Tier, isLowered ? 1 : 0);
    if (tier === 'T1' || !(isSource || isFirm)) return [];
    const hold = holdOf(rule);
    return [{ ...wholeSpan(path), tier, kind: 'path', rule: term, pack: sense.pack, ...(hold && { hold }) }];
  });
  for (const { folder, rules: inner } of rules.nested ?? []) {
    const hit = path.startsWith(folder) && examinePath(inner, path).hit;
    if (hit) hits.push(hit);
  }
  return { lists, isSource, isPlaced: matching.some((rule) => isOwn(rule) && rule.sense.tier), hit: heaviest(hits) };
});

/** Whether the file counts towards a broad change. */
export function isSourceFile(rules: GradingRules, path: string): boolean {
  return examinePath(rules, path).isSource;
}

/** A hit for each file that a rule raises, and one more if many source files are written at once. */
export function findPathHits(rules: GradingRules, paths: readonly string[]): Hit[] {
  const hits: Hit[] = [];
  const sources = new Set<string>();
  for (const path of new Set(paths)) {
    const { hit, isSource } = examinePath(rules, path);
    if (hit) hits.push(hit);
    if (isSource) sources.add(segmentsOf(path).join('/'));
  }
  if (sources.size >= rules.manyFiles) {
    const span = wholeSpan(`${sources.size} source files`);
    hits.push({ ...span, tier: 'T2', kind: 'breadth', rule: 'manyFiles', pack: 'levels' });
  }
  return hits;
}
