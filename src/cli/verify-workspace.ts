import { exportersOf, readEmitted } from '../emitting/state-files.js';
import type { SourceWithEvidence } from '../invariants/evidence.js';
import { withUserPaths } from '../loading/files.js';
import { relativePath } from '../storage/paths.js';
import type { Workspace } from '../storage/workspace.js';
import { type Verification, verifyTiers } from '../verify-tiers.js';

/** Verifies a policy and its evidence together with the emitted files under its `state/`. */
export async function verifyWorkspace(
  { evidence, ...source }: SourceWithEvidence,
  { root, project }: Workspace,
): Promise<Verification> {
  const stored = root === undefined ? undefined : readEmitted(root);
  const exporters = await exportersOf(stored ?? []);
  const folder = root && relativePath(project, root);
  return withUserPaths(root, () => verifyTiers(source, { stored, exporters, evidence, folder }));
}
