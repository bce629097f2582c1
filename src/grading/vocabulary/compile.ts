import { editTable, type Row, rowsWithKey } from '../../patterns/table.js';
import { InputError, type Problem } from '../../problems.js';
import type { ListName, Sense, TableName, Vocabulary } from '../rules.js';
import { extendKinds } from './actions.js';
import { type Entry, entriesOf, type VocabularySource } from './entries.js';

export const TABLE_NAMES: readonly TableName[] = ['phrases', 'paths', 'commands'];

/** A term has one weight, so it stands in at most one of these lists. It may have any number of other roles. */
const WEIGHING_LISTS: ReadonlySet<ListName> = new Set([
  'acts',
  'subjects',
  'hints',
  'levels',
  'light',
  'minor',
  'surfaces',
  'falseFriends',
  'paths',
  'weakPaths',
  'pinnedPaths',
  'lightPaths',
  'inertPaths',
  'testPaths',
  'surfacePaths',
  'routinePaths',
  'commands',
  'readOnlyCommands',
]);

/** Two entries in one slot say the same thing twice, or contradict each other. */
function slotOf(table: TableName, key: string, { list, pair }: Sense): string {
  return `${table}\t${key}\t${WEIGHING_LISTS.has(list) ? '' : (pair ?? '') + list}`;
}

function describe({ term, sense, position }: Entry): string {
  const list = sense.tier && sense.tier !== 'T1' ? `${sense.tier} ${sense.list}` : (sense.action ?? sense.list);
  return `"${term}" under ${list} at ${position.file}:${position.line}`;
}

/** One entry for each slot. Forms of one word that a single pattern or list spells out are no fault. */
function withoutRepeats(entries: readonly Entry[]): Map<string, Entry> {
  const slots = new Map<string, Entry>();
  const problems: Problem[] = [];
  for (const entry of entries) {
    const slot = slotOf(entry.table, entry.key, entry.sense);
    const earlier = slots.get(slot);
    if (!earlier) slots.set(slot, entry);
    else if (earlier.sense !== entry.sense || earlier.term === entry.term) {
      const cause = `duplicate term "${entry.term}": it is already listed as ${describe(earlier)}`;
      problems.push({ ...entry.position, cause, remedy: 'Keep one of the two.' });
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return slots;
}

export interface Changes {
  sources: readonly VocabularySource[];
  /** Whether the sources are the user's, whose entries keep their file and line. */
  own: boolean;
  /** The rows of the base that go. */
  removed?: (table: TableName) => readonly Row[];
}

/** The base with the sources' entries added. An entry takes the place of the base's entry in its slot. */
export function extendVocabulary(base: Vocabulary, { sources, own, removed }: Changes): Vocabulary {
  const slots = withoutRepeats(entriesOf(sources, base.senses.length));
  const senses = [...base.senses];
  const numbers = new Map<object, number>();
  const toRow = ({ key, term, sense, position }: Entry): Row => {
    const identity = own ? position : sense;
    if (!numbers.has(identity)) numbers.set(identity, senses.push(own ? { ...sense, position } : sense) - 1);
    return { key, term, sense: numbers.get(identity) as number };
  };
  const tableOf = (table: TableName): string => {
    const added = [...slots.values()].filter((entry) => entry.table === table).map(toRow);
    const replaced = added.flatMap(({ key }) =>
      rowsWithKey(base[table], key).filter(({ sense }) => slots.has(slotOf(table, key, senses[sense] as Sense))),
    );
    return editTable(base[table], { added, removed: [...replaced, ...(removed?.(table) ?? [])] });
  };
  const actions = extendKinds(base.actions, sources);
  return { senses, actions, phrases: tableOf('phrases'), paths: tableOf('paths'), commands: tableOf('commands') };
}
