import { parseJson } from '../../json.js';
import { InputError } from '../../problems.js';
import { MEBIBYTE, readText } from '../../storage/text.js';
import { writeText } from '../../storage/write.js';

const VERSION = 1;
const MAX_BYTES = 256 * MEBIBYTE;

/** For state that only Tiergate writes: it says what it is, and in which version of the format. */
export function writeVersioned(file: string, kind: string, value: object): void {
  writeText(file, JSON.stringify({ version: VERSION, kind, ...value }));
}

export function readVersioned<Value>(file: string, kind: string): Value {
  const stored = parseJson(readText(file, MAX_BYTES), { file }) as { version?: number; kind?: string } | null;
  if (stored?.version === VERSION && stored.kind === kind) return stored as Value;
  const remedy = 'Delete it, and run the command that made it again.';
  throw new InputError({ file, cause: `not a version ${VERSION} ${kind} file`, remedy });
}
