import { UNKNOWN } from './paths.js';
import { operandsOf, programOf, valuesOf } from './words.js';

/** What a command is fed, as far as the line tells. */
export interface Feed {
  /** Text that it may run. A file counts as the statement that would run it. */
  texts: string[];
  /** Names that it may act on, with globs for those that a search finds. */
  names: string[];
}

export const NO_FEED: Feed = { texts: [], names: [UNKNOWN] };

const DUMPS = /^(pg_dump(all)?|mysqldump|mariadb-dump|\.dump)$/;
/** What a dump sends down a pipe: statements that would replace a database. */
export const DUMP = 'source database.dump';

const MOST_NAMES = 100;
const PASSES_ON = /^(cat|tee|sort|uniq|tac|pv|tr)$/;
const SELECTS = /^([ef]?grep|rg|head|tail|where-object|where|select-object|\?)$/;
const NARROWS_SEARCH = /^-(i?(path|regex|wholename)|[acm](time|min)|newer\w*|size|user|perm)$/;

/** Globs for what `find` finds. `**` is any depth, and `?*` is some names but not all. */
export function foundBy(argv: readonly string[]): string[] {
  const args = argv.slice(1).filter((word) => !/^-[HLP]$/.test(word));
  if (args.includes('-empty')) return [];
  const firstTest = args.findIndex((word) => /^[-(!]/.test(word));
  const starts = firstTest < 0 ? args : args.slice(0, firstTest);
  const isWanted = (at: number): boolean => !/^(!|-not)$/.test(args[at - 1] ?? '') && args[at + 2] !== '-prune';
  const named = args.flatMap((word, at) => (/^-i?name$/.test(word) && isWanted(at) ? (args[at + 1] ?? []) : []));
  // `-name x -prune -exec …` acts on x, unless an alternative follows.
  const pruned = args.includes('-o') ? [] : valuesOf(args, /^-i?name$/).filter(() => args.includes('-prune'));
  const any = args.some((word) => NARROWS_SEARCH.test(word)) ? '?*' : '*';
  const names = named.length + pruned.length > 0 ? [...named, ...pruned] : [any];
  return (starts.length > 0 ? starts : ['.']).flatMap((start) => names.map((name) => `${start}/**/${name}`));
}

function listedBy(argv: readonly string[]): string[] {
  const [filter = '*'] = valuesOf(argv, /^-(filter|include)$/i);
  const folders = operandsOf(argv.slice(1)).filter((word) => word !== filter);
  return (folders.length > 0 ? folders : ['.']).map((folder) =>
    folder.includes('*') ? folder : `${folder}/${filter}`,
  );
}

function namesFrom(argv: readonly string[], fed: Feed): string[] {
  const program = programOf(argv);
  if (program === 'find') return foundBy(argv);
  if (/^(ls|dir|gci|get-childitem)$/.test(program)) return listedBy(argv);
  if (/^(echo|printf)$/.test(program)) return operandsOf(argv.slice(1)).flatMap((text) => text.split(/\s+|\\n/));
  if (program === 'git' && /^(ls-files|diff)$/.test(argv[1] ?? '')) return ['**/?*'];
  if (SELECTS.test(program)) return fed.names.map((name) => name.replace(/\/\*$/, '/?*'));
  return PASSES_ON.test(program) ? fed.names : [UNKNOWN];
}

function textsFrom(argv: readonly string[], fed: Feed): string[] {
  const program = programOf(argv);
  const args = argv.slice(1).filter((word) => !/^-\w+$/.test(word));
  if (/^(echo|printf)$/.test(program)) return [args.join(' ').replaceAll('\\n', '\n')];
  if (argv.some((word) => DUMPS.test(word))) return [DUMP];
  const files = /^(z?cat|gunzip|gzip|pv|get-content)$/.test(program) ? args.map((file) => `source ${file}`) : [];
  return [...files, ...fed.texts];
}

/** What a command sends down a pipe. */
export function outputOf(argv: readonly string[], fed: Feed): Feed {
  const names = namesFrom(argv, fed);
  return {
    texts: textsFrom(argv, fed),
    names: names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES), UNKNOWN] : names,
  };
}
