import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import glob from 'fast-glob';
import { validateVocabularyFile } from '../../src/generated/grading.js';
import type { Vocabulary } from '../../src/grading/rules.js';
import { phraseKey } from '../../src/grading/text/tokens.js';
import { extendVocabulary } from '../../src/grading/vocabulary/compile.js';
import { parseYaml } from '../../src/input/yaml.js';
import { editTable, readTable } from '../../src/patterns/table.js';
import { writeGenerated } from '../generated.js';
import { readDictionary } from './20-script-table.js';

/** Taiwan's words for these mean something else on the mainland: its 文档 is 文件, which there is any file. */
const AMBIGUOUS = ['文档', '运行', '注销', '对象', '打开'];

/** Characters alone turn 資料庫 into 资料库, not 数据库. So each phrase is also listed in the words used in Taiwan. */
async function withRegionalWords({ phrases, senses }: Vocabulary): Promise<string> {
  const dictionary = await readDictionary('TWPhrases');
  const regional = new Map(dictionary.map(([word, local]) => [phraseKey(word), phraseKey(local)]));
  for (const word of AMBIGUOUS) regional.delete(word);
  const words = [...regional.keys()].filter((word) => /^\p{sc=Han}+$/u.test(word)).sort((a, b) => b.length - a.length);
  const anyWord = new RegExp(words.join('|'), 'g');
  const rows = readTable(phrases);
  // A word that is listed keeps its own meaning, but may join any number of pairs.
  const slotOf = (key: string, sense: number): string => (senses[sense]?.pair === undefined ? key : `${key}\t${sense}`);
  const listed = new Set(rows.flatMap(({ key, sense }) => [key, slotOf(key, sense)]));
  const added = rows.flatMap(({ sense, term }) => {
    const local = term.replace(anyWord, (word) => regional.get(word) ?? word);
    return local === term || listed.has(slotOf(phraseKey(local), sense))
      ? []
      : { key: phraseKey(local), sense, term: local };
  });
  return editTable(phrases, { added });
}

/** Compiles the built-in packs, so that no command has to parse them. */
export async function generate(): Promise<void> {
  const sources = glob
    .sync('orchestration/vocabulary/builtin/*.yaml')
    .sort()
    .map((file) => ({
      pack: basename(file, '.yaml'),
      ...parseYaml(file, readFileSync(file, 'utf8'), validateVocabularyFile),
    }));
  const vocabulary = extendVocabulary(
    { senses: [], actions: {}, phrases: '', paths: '', commands: '' },
    { sources, own: false },
  );
  // The phrases are most of it by size, and only a text needs them. Behind a function, they can be loaded late.
  writeGenerated(
    'builtin-phrases',
    `export const builtinPhrases = () => ${JSON.stringify(await withRegionalWords(vocabulary))};\n`,
    'export declare function builtinPhrases(): string;\n',
  );
  writeGenerated(
    'vocabulary',
    `import { builtinPhrases } from './builtin-phrases.js';
export const BUILTIN_TABLES = ${JSON.stringify({ ...vocabulary, phrases: undefined })};
export const BUILTIN_VOCABULARY = { ...BUILTIN_TABLES, get phrases() { return builtinPhrases(); } };\n`,
    "export declare const BUILTIN_VOCABULARY: import('../grading/rules.js').Vocabulary;\n",
  );
}
