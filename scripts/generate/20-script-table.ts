import { writeGeneratedValue } from '../generated.js';

/** Variants that OpenCC leaves alone because both are in use, and that mean the same in a task. */
const INTERCHANGEABLE = '帐 账|著 着|覆 复|麽 么';

async function readDictionary(name: string): Promise<string> {
  return (await import(`opencc-js/dict/${name}`)).default;
}

/** Writes the table that folds traditional characters to simplified ones: two strings, matched by position. */
export async function generate(): Promise<void> {
  const dictionaries = await Promise.all(['HKVariantsRev', 'TWVariantsRev', 'TSCharacters'].map(readDictionary));
  const pairs = [...dictionaries, INTERCHANGEABLE]
    .flatMap((dictionary) => dictionary.split('|'))
    .map((pair) => pair.split(' ') as [string, string])
    .filter(([from, to]) => from.length === 1 && to.length === 1 && from !== to);
  const next = new Map(pairs);
  // A regional variant folds in two steps, through the standard traditional form.
  const simplest = (character: string, seen: string[] = []): string => {
    const folded = next.get(character);
    if (folded === undefined) return character;
    return seen.includes(character)
      ? (seen.slice(seen.indexOf(character)).sort()[0] as string)
      : simplest(folded, [...seen, character]);
  };
  const from = [...next.keys()].filter((character) => simplest(character) !== character);
  const table = { from: from.join(''), to: from.map((character) => simplest(character)).join('') };
  writeGeneratedValue('script-table', 'SCRIPT_TABLE', '{ from: string; to: string }', table);
}
