import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import glob from 'fast-glob';
import { validateVocabularyFile } from '../../src/generated/grading.js';
import { extendVocabulary } from '../../src/grading/vocabulary/compile.js';
import { parseYaml } from '../../src/policy/yaml.js';
import { writeGeneratedValue } from '../generated.js';

/** Compiles the built-in packs, so that no command has to parse them. */
export function generate(): void {
  const sources = glob
    .sync('orchestration/vocabulary/builtin/*.yaml')
    .sort()
    .map((file) => ({
      pack: basename(file, '.yaml'),
      ...parseYaml(file, readFileSync(file, 'utf8'), validateVocabularyFile),
    }));
  const vocabulary = extendVocabulary({ senses: [], phrases: '', paths: '', commands: '' }, { sources, own: false });
  writeGeneratedValue('vocabulary', 'BUILTIN_VOCABULARY', "import('../grading/rules.js').Vocabulary", vocabulary);
}
