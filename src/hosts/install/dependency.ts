import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from './installer.js';

export const AS_DEPENDENCY = 'node_modules/tiergate/dist';

/** The project's own dependency is at the same place for everyone, so a file that is committed can name it. */
export function isDependency({ user, workspace, dist }: Site): boolean {
  const path = join(workspace.project, AS_DEPENDENCY);
  return !user && existsSync(path) && realpathSync(path) === realpathSync(dist);
}
