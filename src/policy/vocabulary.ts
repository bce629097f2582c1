import { judgeCall } from '../actions/judge.js';
import { HARMLESS } from '../actions/rules.js';
import { BUILTIN_VOCABULARY } from '../generated/vocabulary.js';
import { CONTENT_RULES } from '../grading/content-rules.js';
import type { GradingSettings, VocabularyFile } from '../grading/grading.schema.js';
import type { GradingRules, Sense, TableName, Vocabulary } from '../grading/rules.js';
import { PAIR_GAP, pairKey } from '../grading/text/rules/pairs.js';
import { extendVocabulary, TABLE_NAMES } from '../grading/vocabulary/compile.js';
import { entriesOf, expandAt, keyIn, type VocabularySource } from '../grading/vocabulary/entries.js';
import { suggestName } from '../input/nearest.js';
import type { Located } from '../input/yaml.js';
import { type Row, readTable, rowsWithKey } from '../patterns/table.js';
import { InputError, type Position } from '../problems.js';

const ALL_PACKS = 'builtin';
/** Negation, questions and actions are read with these packs, whichever fields a team selects. */
const ALWAYS_INCLUDED = ['grammar', 'commands'];

interface SwitchedOff {
  keys: { table: TableName; key: string }[];
  pairs: string[];
  /** An action may be known by its entry, its words and its target at once, so it gets an exception. */
  actions: { term: string; position: Position }[];
  content: string[];
}

function fieldOf(pack: string): string {
  return pack.replace(/-(en|zh)$/, '');
}

function excludedPacks({ value, locate }: Located<GradingSettings>): Set<string> {
  const packs = [...new Set(BUILTIN_VOCABULARY.senses.map(({ pack }) => pack))];
  const known = [...new Set([ALL_PACKS, ...packs.map(fieldOf), ...packs])];
  const wanted = value.include.map((typed, index) => {
    const name = typed.normalize('NFKC').trim().toLowerCase();
    if (known.includes(name)) return name;
    const cause = `unknown vocabulary pack "${typed}"`;
    throw new InputError({ ...locate(['include', index]), cause, remedy: suggestName(typed, known) });
  });
  const isWanted = (pack: string): boolean =>
    ALWAYS_INCLUDED.includes(fieldOf(pack)) || [ALL_PACKS, pack, fieldOf(pack)].some((name) => wanted.includes(name));
  return new Set(packs.filter((pack) => !isWanted(pack)));
}

function builtinSenses(table: TableName, key: string): Sense[] {
  const rows = rowsWithKey(BUILTIN_VOCABULARY[table], key);
  return rows.map(({ sense }) => BUILTIN_VOCABULARY.senses[sense] as Sense);
}

function builtinPair(term: string): string | undefined {
  const [verb = '', object = ''] = term.split(PAIR_GAP.trim()).map((side) => keyIn('phrases', side));
  const pairsOf = (key: string, list: Sense['list']): (number | undefined)[] =>
    builtinSenses('phrases', key).flatMap((sense) => (sense.list === list ? [sense.pair] : []));
  const objectOf = pairsOf(object, 'pairObjects');
  return pairsOf(verb, 'pairVerbs').some((pair) => objectOf.includes(pair)) ? pairKey(verb, object) : undefined;
}

/** A term is the start of a command, so it is tried with its gaps filled and with operands of the usual kinds. */
function isBuiltinAction(term: string): boolean {
  const samples = ['', '-main', 'main'].map((fill) => term.replaceAll('...', 'origin').replaceAll('*', fill));
  return [...samples, `${term} a.sql s3://b`].some((command) => judgeCall(BUILTIN_VOCABULARY, { command }).length > 0);
}

function notBuiltIn(term: string, position: Position, files: readonly VocabularySource[]): InputError {
  const own = entriesOf(files, 0).find(({ table, key }) => key === keyIn(table, term))?.position;
  const terms = TABLE_NAMES.flatMap((table) => readTable(BUILTIN_VOCABULARY[table]).map((row) => row.term));
  const cause = `cannot switch off "${term}": ${own ? 'it is your own entry' : 'the built-in vocabulary has no such entry'}`;
  const remedy = own ? `Delete it from ${own.file}:${own.line}, and from this list.` : suggestName(term, terms);
  return new InputError({ ...position, cause, remedy });
}

/** Returns whether the built-in vocabulary has the term. */
function switchOff(off: SwitchedOff, term: string, position: Position): boolean {
  const pair = builtinPair(term);
  const tables = TABLE_NAMES.filter((table) => builtinSenses(table, keyIn(table, term)).length > 0);
  // A command such as "terraform destroy" is a keyword too. A single keyword, such as "migrate", names no command.
  const mayBeCommand = term.includes(' ') || tables.every((table) => table === 'commands');
  const isAction = !pair && mayBeCommand && isBuiltinAction(term);
  const content = CONTENT_RULES.find(({ name }) => name === keyIn('commands', term));
  if (content) off.content.push(content.name);
  if (isAction) off.actions.push({ term, position });
  if (pair) off.pairs.push(pair);
  for (const table of tables) if (!isAction || table !== 'commands') off.keys.push({ table, key: keyIn(table, term) });
  return Boolean(content ?? pair) || isAction || tables.length > 0;
}

function switchedOff(files: readonly VocabularySource[]): SwitchedOff {
  const off: SwitchedOff = { keys: [], pairs: [], actions: [], content: [] };
  for (const { value, locate } of files) {
    value.off?.forEach((pattern, index) => {
      const position = locate(['off', index]);
      for (const term of expandAt(pattern, position)) {
        if (!switchOff(off, term, position)) throw notBuiltIn(term, position, files);
      }
    });
  }
  return off;
}

function unwantedRows(table: TableName, excluded: ReadonlySet<string>, off: SwitchedOff): Row[] {
  const builtin = BUILTIN_VOCABULARY[table];
  const senses = BUILTIN_VOCABULARY.senses.flatMap(({ pack }, index) => (excluded.has(pack) ? index : []));
  const switched = off.keys.flatMap((entry) => (entry.table === table ? rowsWithKey(builtin, entry.key) : []));
  return senses.length > 0 ? switched.concat(readTable(builtin, senses)) : switched;
}

function withExceptions(base: Vocabulary, { actions }: SwitchedOff): Vocabulary {
  const sources = [...new Map(actions.map((each) => [keyIn('commands', each.term), each])).values()].map(
    ({ term, position }) => ({
      pack: 'off',
      value: { version: 1 as const, actions: { [HARMLESS]: { commands: [term] } } },
      locate: () => position,
    }),
  );
  return sources.length > 0 ? extendVocabulary(base, { sources, own: true }) : base;
}

/** The built-in packs that the settings include, with the user's own files applied. */
export function buildGradingRules(
  settings: Located<GradingSettings>,
  userFiles: readonly Located<VocabularyFile>[],
): GradingRules {
  const { include: _include, ...limits } = settings.value;
  const excluded = excludedPacks(settings);
  const sources = userFiles
    .filter(({ value }) => Object.keys(value).some((key) => key !== 'version'))
    .map((file) => ({ ...file, pack: file.locate([]).file.replace(/^.*[\\/]|\.ya?ml$/g, '') }));
  const off = switchedOff(sources);
  const vocabulary =
    sources.length === 0 && excluded.size === 0
      ? BUILTIN_VOCABULARY
      : extendVocabulary(withExceptions(BUILTIN_VOCABULARY, off), {
          sources,
          own: true,
          removed: (table) => unwantedRows(table, excluded, off),
        });
  return { ...limits, ...vocabulary, pairsOff: off.pairs, contentOff: off.content };
}
