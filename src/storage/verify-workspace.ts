import type { SourceWithEvidence } from '../invariants/evidence.js';
import { withUserPaths } from '../policy/files.js';
import { type Verification, verifyTiers } from '../verify-tiers.js';
import { relativePath } from './paths.js';
import { readEmitted } from './state.js';
import type { Workspace } from './workspace.js';

/** Verifies a policy and its evidence together with the emitted files under its `state/`. */
export function verifyWorkspace(
  { evidence, ...source }: SourceWithEvidence,
  { root, project }: Workspace,
): Verification {
  const stored = root === undefined ? undefined : readEmitted(root);
  const folder = root && relativePath(project, root);
  return withUserPaths(root, () => verifyTiers(source, { stored, evidence, folder }));
}
