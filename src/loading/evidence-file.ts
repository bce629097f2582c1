import { join } from 'node:path';
import type { Evidence } from '../catches/evidence.schema.js';
import { validateEvidence } from '../generated/evidence.js';
import { validated } from '../input/validate.js';
import { EVIDENCE_FILE } from '../invariants/evidence.js';
import { parseJson, toJson } from '../json.js';
import { MEBIBYTE, readTextIfPresent, tooLarge } from '../storage/text.js';
import { updateState } from '../storage/write.js';
import { withUserPaths } from './files.js';

const MAX_BYTES = 64 * MEBIBYTE;

export function parseEvidence(text: string): Evidence {
  const position = { file: EVIDENCE_FILE };
  return validated(parseJson(text, position), validateEvidence, () => position);
}

/** Undefined until an audit has saved some. */
export function readEvidence(root: string | undefined): Evidence | undefined {
  return withUserPaths(root, () => {
    const text = root && readTextIfPresent(join(root, EVIDENCE_FILE), MAX_BYTES, EVIDENCE_FILE);
    return text === undefined ? undefined : parseEvidence(text);
  });
}

export function writeEvidence(root: string, evidence: Evidence): void {
  const text = toJson(evidence);
  withUserPaths(root, () => {
    // A file that could not be read again would stop every later verify-tiers.
    if (Buffer.byteLength(text) > MAX_BYTES) throw tooLarge({ file: EVIDENCE_FILE }, MAX_BYTES);
  });
  updateState(root, EVIDENCE_FILE, text);
}
