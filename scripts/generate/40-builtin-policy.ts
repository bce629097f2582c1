import { VERSION } from '../../src/generated/version.js';
import { BUILTIN_VOCABULARY } from '../../src/generated/vocabulary.js';
import { listTerms } from '../../src/grading/listing.js';
import { examineKeywords } from '../../src/invariants/keywords.js';
import { loadPolicy } from '../../src/loading/load.js';
import { hashOf } from '../../src/policy/hash.js';
import { InputError } from '../../src/problems.js';
import { writeGenerated, writeGeneratedValue } from '../generated.js';

export function generate(): void {
  const source = loadPolicy({});
  // `verify-tiers` relies on this for the keywords that a team's vocabulary leaves alone.
  const { faults } = examineKeywords(source, listTerms(source.policy.grading));
  if (faults.length > 0) throw new InputError(faults);
  const { policy } = source;
  const { grading, ...rest } = policy;
  // The vocabulary is most of the policy by size, and has a module of its own already.
  const settings = Object.fromEntries(Object.entries(grading).filter(([key]) => !(key in BUILTIN_VOCABULARY)));
  writeGenerated(
    'builtin-policy',
    `import { BUILTIN_TABLES, BUILTIN_VOCABULARY } from './vocabulary.js';
export const BUILTIN_POLICY = { ...${JSON.stringify(rest)}, grading: { ...${JSON.stringify(settings)}, ...BUILTIN_TABLES, get phrases() { return BUILTIN_VOCABULARY.phrases; } } };\n`,
    "export declare const BUILTIN_POLICY: import('../policy/policy.js').Policy;\n",
  );
  writeGeneratedValue('builtin-hash', 'BUILTIN_HASH', 'string', hashOf([VERSION, policy]));
}
