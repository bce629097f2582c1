import { LISTED_HEAVY } from '../../actions/rules.js';
import { expandPattern, MOST_EXPANSIONS } from '../../patterns/expand.js';
import { InputError, type Position } from '../../problems.js';
import { NO_FEED } from '../../shell/pipes.js';
import { programOf } from '../../shell/words.js';
import { unwrap } from '../../shell/wrappers.js';
import type { Tier } from '../../tiers.js';
import type { VocabularyFile } from '../grading.schema.js';
import type { ListName, Sense, TableName } from '../rules.js';
import { phraseKey } from '../text/tokens.js';

type KeyPath = readonly (string | number)[];

export interface VocabularySource {
  pack: string;
  value: VocabularyFile;
  locate: (path: KeyPath) => Position;
}

/** One term of a vocabulary file, with its pattern expanded. */
export interface Entry {
  table: TableName;
  key: string;
  term: string;
  sense: Sense;
  position: Position;
}

const TABLES: Partial<Record<ListName, TableName>> = {
  paths: 'paths',
  weakPaths: 'paths',
  pinnedPaths: 'paths',
  lightPaths: 'paths',
  inertPaths: 'paths',
  testPaths: 'paths',
  activePaths: 'paths',
  generatedPaths: 'paths',
  surfacePaths: 'paths',
  routinePaths: 'paths',
  commands: 'commands',
  readOnlyCommands: 'commands',
};
const LIGHT_LISTS: readonly string[] = ['light', 'minor', 'surfaces'];

export function keyIn(table: TableName, term: string): string {
  if (table === 'phrases') return phraseKey(term);
  const folded = term.normalize('NFKC').toLowerCase();
  if (table === 'paths') return folded.replaceAll('\\', '/').replace(/^\.\//, '');
  // A command is looked up by the bare name of its program, wherever that lies.
  return folded.replace(/^\S+/, (program) => programOf([program]));
}

/** Variables and wrappers such as sudo are taken off a command before it is compared, so no rule can hold them. */
function refuseWrapped({ term, position }: Entry): void {
  const words = term.split(' ');
  const wrapped = /^\w+=/.test(term) ? { inner: [words.slice(1)], stays: false } : unwrap(words, NO_FEED);
  if (!wrapped || wrapped.stays) return;
  const remedy = `Write "${[wrapped.inner].flat(2).join(' ')}". It matches with or without what stands before it.`;
  throw new InputError({ ...position, cause: `"${term}" can never match`, remedy });
}

export function expandAt(pattern: string, position: Position): string[] {
  const terms = expandPattern(pattern.replace(/[（）｜]/g, (mark) => mark.normalize('NFKC')));
  if (terms) return terms;
  const cause = `this pattern stands for more than ${MOST_EXPANSIONS} terms`;
  throw new InputError({ ...position, cause, remedy: 'Write it as a pair of verbs and objects.' });
}

function entriesOfList(source: VocabularySource, path: KeyPath, patterns: readonly string[], sense: Sense): Entry[] {
  const table = TABLES[sense.list] ?? 'phrases';
  return patterns.flatMap((pattern, index) => {
    const position = source.locate([...path, index]);
    return expandAt(pattern, position).map((term) => {
      const key = keyIn(table, term);
      if (key && !term.includes('|')) return { table, key, term, sense, position };
      throw new InputError({
        ...position,
        cause: `"${pattern}" can never match`,
        remedy: 'Give one term an entry, with no comma or full stop in it. Choices are written (a|b).',
      });
    });
  });
}

function entriesOfTier(source: VocabularySource, tier: Exclude<Tier, 'T0'>, nextPair: () => number): Entry[] {
  const { pairs = [], ...lists } = source.value[tier] ?? {};
  const { pack } = source;
  const listed = Object.entries(lists).flatMap(([list, patterns]) => {
    const action = list === 'commands' && tier === 'T3' ? { action: LISTED_HEAVY } : {};
    return entriesOfList(source, [tier, list], patterns, { list: list as ListName, pack, tier, ...action });
  });
  const paired = pairs.flatMap(({ verbs, objects }, index) => {
    const shared = { pack, tier, pair: nextPair() };
    return [
      ...entriesOfList(source, [tier, 'pairs', index, 'verbs'], verbs, { list: 'pairVerbs', ...shared }),
      ...entriesOfList(source, [tier, 'pairs', index, 'objects'], objects, { list: 'pairObjects', ...shared }),
    ];
  });
  return [...listed, ...paired];
}

/** The entries of these files. Their pairs are numbered from `firstPair`. */
export function entriesOf(sources: readonly VocabularySource[], firstPair: number): Entry[] {
  let pair = firstPair;
  return sources.flatMap((source) => {
    const { version: _version, off: _off, actions = {}, T1: _t1, T2: _t2, T3: _t3, ...lists } = source.value;
    const graded = (['T3', 'T2', 'T1'] as const).flatMap((tier) => entriesOfTier(source, tier, () => pair++));
    const plain = Object.entries(lists).flatMap(([list, patterns]) => {
      const sense: Sense = {
        list: list as ListName,
        pack: source.pack,
        ...(LIGHT_LISTS.includes(list) && { tier: 'T1' }),
      };
      return entriesOfList(source, [list], patterns, sense);
    });
    const named = Object.entries(actions).flatMap(([action, { commands = [] }]) =>
      entriesOfList(source, ['actions', action, 'commands'], commands, { list: 'commands', pack: source.pack, action }),
    );
    named.forEach(refuseWrapped);
    return [...graded, ...plain, ...named];
  });
}
