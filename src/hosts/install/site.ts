import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { findWorkspace } from '../../storage/workspace.js';
import type { FileEdit, Installer, Site, Wanted } from './installer.js';

export interface SiteOptions {
  user?: boolean;
  profile?: string;
}

export function siteOf({ user = false, profile }: SiteOptions): Site {
  return { workspace: findWorkspace(), user, profile, dist: dirname(realpathSync(String(process.argv[1]))) };
}

/** The files that would change. */
export function pendingEdits(installer: Installer, site: Site, wanted?: Wanted): FileEdit[] {
  return installer.edits(site, wanted).filter(({ before, after }) => before !== after);
}
