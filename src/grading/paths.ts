import { readTable } from '../patterns/table.js';
import { matchesName, matchesSequence } from '../patterns/wildcard.js';
import { type GradingRules, oncePerRules, type Sense } from './rules.js';
import { type Hit, lowered } from './task.js';

interface PathRule {
  key: string;
  term: string;
  sense: Sense;
  isWord: boolean;
  /** Text that each matching path holds, which spares most rules the full match. */
  needle: string;
}

/** Folders further up name the product, not the file: all of `com/acme/payments/...` is not payment code. */
const NAMING_SEGMENTS = 3;

const pathRulesOf = oncePerRules(({ paths, senses }): PathRule[] =>
  readTable(paths).map(({ key, term, sense }) => {
    const pieces = key.split(/[*/]/);
    const needle = pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
    return { key, term, sense: senses[sense] as Sense, isWord: /^[a-z\d]+$/.test(key), needle };
  }),
);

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
  return new Set(
    spaced
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .flatMap((word) => [word, word.replace(/s$/, '')]),
  );
}

/** As in .gitignore, a glob matches at any depth unless it starts with `/`, and a folder's rule covers its files. */
function matchesGlob(glob: string, segments: readonly string[]): boolean {
  const pattern = glob.replace(/\/$/, '/**').split('/');
  return matchesSequence(pattern[0] === '' ? pattern : ['**', ...pattern], segments, '**', matchesName);
}

function rulesMatching(rules: GradingRules, segments: readonly string[]): PathRule[] {
  const words = wordsOf(segments.slice(-NAMING_SEGMENTS));
  const folded = segments.map((segment) => segment.toLowerCase());
  const whole = folded.join('/');
  return pathRulesOf(rules).filter(({ key, isWord, needle }) =>
    isWord ? words.has(key) || folded.at(-1) === key : whole.includes(needle) && matchesGlob(key, folded),
  );
}

function hitOf(path: string, matching: readonly PathRule[]): Hit | undefined {
  const lists = new Set(matching.map(({ sense }) => sense.list));
  let best: Hit | undefined;
  for (const { term, sense, isWord, key } of matching) {
    // The user's own rules, and those for a hidden folder such as the policy's, hold for light files too.
    const isFirm = sense.position !== undefined || /^\.(?!github)\w+\//.test(key);
    if (!sense.tier || (lists.has('lightPaths') && !isFirm)) continue;
    const isLowered = !isFirm && (lists.has('routinePaths') || (isWord && lists.has('surfacePaths')));
    const tier = isLowered ? lowered(sense.tier, 1) : sense.tier;
    if (tier > (best?.tier ?? 'T1'))
      best = { text: path, start: 0, end: path.length, tier, kind: 'path', rule: term, pack: sense.pack };
  }
  return best;
}

function isSource(matching: readonly PathRule[]): boolean {
  return !matching.some(({ sense }) => sense.list === 'lightPaths');
}

/** Whether the file counts towards a broad change. */
export function isSourceFile(rules: GradingRules, path: string): boolean {
  return isSource(rulesMatching(rules, segmentsOf(path)));
}

/** A hit for each file that a rule raises, and one more if many source files are written at once. */
export function findPathHits(rules: GradingRules, paths: readonly string[]): Hit[] {
  const hits: Hit[] = [];
  const sources = new Set<string>();
  for (const path of new Set(paths)) {
    const segments = segmentsOf(path);
    const matching = rulesMatching(rules, segments);
    const hit = hitOf(path, matching);
    if (hit) hits.push(hit);
    if (isSource(matching)) sources.add(segments.join('/'));
  }
  if (sources.size >= rules.manyFiles) {
    const text = `${sources.size} source files`;
    hits.push({ text, start: 0, end: text.length, tier: 'T2', kind: 'breadth', rule: 'manyFiles', pack: 'levels' });
  }
  return hits;
}
