import { VERSION } from '../../src/generated/version.js';
import { hashOf } from '../../src/policy/hash.js';
import { loadPolicy } from '../../src/policy/load.js';
import { writeGeneratedValue } from '../generated.js';

export function generate(): void {
  const { policy } = loadPolicy({});
  writeGeneratedValue('builtin-policy', 'BUILTIN_POLICY', "import('../policy/policy.js').Policy", policy);
  writeGeneratedValue('builtin-hash', 'BUILTIN_HASH', 'string', hashOf([VERSION, policy]));
}
