import { readFileSync } from 'node:fs';
import { writeGeneratedValue } from '../generated.js';

export function generate(): void {
  writeGeneratedValue('version', 'VERSION', 'string', JSON.parse(readFileSync('package.json', 'utf8')).version);
}
