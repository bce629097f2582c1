import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { HostName } from '../../guard/ledger-entries.js';
import { findWorkspace } from '../../storage/workspace.js';
import { installClaudeCode } from '../claude-code/install.js';
import { installCodex } from '../codex/install.js';
import { installDsh } from '../dsh/install.js';
import { installPi } from '../pi/install.js';
import type { FileEdit, Installer, Site, Wanted } from './installer.js';

export const INSTALLERS: Record<HostName, Installer> = {
  'claude-code': installClaudeCode,
  codex: installCodex,
  dsh: installDsh,
  pi: installPi,
};

export interface SiteOptions {
  user?: boolean;
  profile?: string;
}

export function siteOf({ user = false, profile }: SiteOptions): Site {
  return { workspace: findWorkspace(), user, profile, dist: dirname(realpathSync(String(process.argv[1]))) };
}

/** The files that would change. */
export function pendingEdits(host: HostName, site: Site, wanted?: Wanted): FileEdit[] {
  return INSTALLERS[host].edits(site, wanted).filter(({ before, after }) => before !== after);
}
