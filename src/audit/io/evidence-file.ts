import { join } from 'node:path';
import { validateEvidence } from '../../generated/evidence.js';
import { EVIDENCE_FILE } from '../../invariants/evidence.js';
import { parseJson } from '../../json.js';
import { withUserPaths } from '../../policy/files.js';
import { validated } from '../../policy/validate.js';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import type { Evidence } from '../evidence.schema.js';

const MAX_BYTES = 64 * MEBIBYTE;

/** Undefined until an audit has saved some. */
export function readEvidence(root: string | undefined): Evidence | undefined {
  return withUserPaths(root, () => {
    const text = root && readTextIfPresent(join(root, EVIDENCE_FILE), MAX_BYTES, EVIDENCE_FILE);
    const position = { file: EVIDENCE_FILE };
    return text === undefined ? undefined : validated(parseJson(text, position), validateEvidence, () => position);
  });
}
