import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { writeGeneratedValue } from '../generated.js';

export function generate(): void {
  const pack = parse(readFileSync('orchestration/vocabulary/builtin/start.yaml', 'utf8'));
  writeGeneratedValue('vocabulary', 'PACK', "import('../grading/grading.schema.js').VocabularyFile", pack);
}
