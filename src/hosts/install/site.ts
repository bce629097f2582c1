import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { findWorkspace } from '../../storage/workspace.js';
import type { Installer, SettingsEdit, Site, Wanted } from './installer.js';

export interface SiteOptions {
  user?: boolean;
  profile?: string;
}

export function siteOf({ user = false, profile }: SiteOptions): Site {
  return {
    workspace: findWorkspace(),
    cwd: process.cwd(),
    user,
    profile,
    dist: dirname(realpathSync(String(process.argv[1]))),
  };
}

/** The files that would change. */
export function pendingEdits(installer: Installer, site: Site, wanted?: Wanted): SettingsEdit[] {
  return installer.edits(site, wanted).filter(({ before, after }) => before !== after);
}
