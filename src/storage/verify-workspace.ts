import { readEvidence } from '../audit/io/evidence-file.js';
import { withUserPaths } from '../policy/files.js';
import type { PolicySource } from '../policy/policy.js';
import { type Verification, verifyTiers } from '../verify-tiers.js';
import { relativePath } from './paths.js';
import { readEmitted } from './state.js';
import type { Workspace } from './workspace.js';

/** Verifies a policy together with what is stored under its `state/`. */
export function verifyWorkspace(source: PolicySource, { root, project }: Workspace): Verification {
  const stored = root === undefined ? undefined : readEmitted(root);
  const evidence = readEvidence(root);
  const folder = root && relativePath(project, root);
  return withUserPaths(root, () => verifyTiers(source, { stored, evidence, folder }));
}
