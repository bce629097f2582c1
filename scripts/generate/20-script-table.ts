import { writeGeneratedValue } from '../generated.js';

type Entry = [from: string, to: string];

/** Variants that OpenCC leaves alone because both are in use, and that mean the same in a task. */
const INTERCHANGEABLE: Entry[] = [
  ['帐', '账'],
  ['著', '着'],
  ['覆', '复'],
  ['麽', '么'],
  ['瞭', '了'],
  ['燬', '毁'],
];

/** One of OpenCC's dictionaries. */
export async function readDictionary(name: string): Promise<Entry[]> {
  const packed: string = (await import(`opencc-js/dict/${name}`)).default;
  return packed.split('|').map((entry) => entry.split(' ') as Entry);
}

/** Writes the table that folds traditional characters to simplified ones: two strings, matched by position. */
export async function generate(): Promise<void> {
  const [standard = [], ...regional] = await Promise.all(
    ['TSCharacters', 'HKVariantsRev', 'TWVariantsRev'].map(readDictionary),
  );
  const steps = [regional.flat(), standard, INTERCHANGEABLE].map((entries) => new Map(entries));
  const fold = (character: string): string => steps.reduce((folded, step) => step.get(folded) ?? folded, character);
  // A few simplified characters are also traditional ones, so they fold once more.
  const simplest = (character: string): string => fold(fold(character));
  const from = [...new Set(steps.flatMap((step) => [...step.keys()]))].filter(
    (character) => character.length === 1 && simplest(character).length === 1 && simplest(character) !== character,
  );
  const table = { from: from.join(''), to: from.map(simplest).join('') };
  writeGeneratedValue('script-table', 'SCRIPT_TABLE', '{ from: string; to: string }', table);
}
