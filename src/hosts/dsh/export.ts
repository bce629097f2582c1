import { stringify } from 'yaml';
import type { Composition } from '../../compose.js';
import type { Policy } from '../../policy/policy.js';
import { type EmittedFile, GENERATED_NOTE } from '../emitted.js';
import { dshConfig } from './config.js';

export function exportDsh(policy: Policy, composition: Composition): EmittedFile[] {
  const patch = [{ id: 'agent-teams', config: dshConfig(policy, composition) }];
  const yaml = stringify(patch, { lineWidth: 0, aliasDuplicateObjects: false });
  return [{ path: 'cordis.patch.yml', text: `# ${GENERATED_NOTE}\n${yaml}` }];
}
