import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Host } from '../host.js';
import { mainCheckout } from '../project-list.js';
import { isDependency } from './dependency.js';
import { editOf } from './files.js';
import type { SettingsEdit, Site } from './installer.js';

// A hook command that names this machine's paths would block every tool call of a colleague who got it through git.

const MARK = '# Added by "tiergate install", as the next file names paths of this machine.\n';

/** The file of the project that gets such a command, if one does. */
export function machineFile({ hookFiles }: Host, site: Site): string | undefined {
  return site.user || isDependency(site) ? undefined : (hookFiles?.local ?? hookFiles?.project);
}

/** Makes git ignore that file if these edits create it, and no longer if they remove it. */
export function excludeEdits(host: Host, site: Site, edits: SettingsEdit[]): SettingsEdit[] {
  const { project } = site.workspace;
  const path = machineFile(host, site);
  const edit = path && edits.find(({ file }) => file === join(project, path));
  const exclude = join(mainCheckout(project), '.git/info/exclude');
  if (!edit || (edit.before !== undefined && edit.after !== undefined) || !existsSync(dirname(exclude))) return [];
  const entry = `${MARK}/${path}\n`;
  // Worktrees share the file, so each install has an entry of its own.
  const change = (text = ''): string => (edit.after === undefined ? text.replace(entry, '') : entry + text);
  const excluded = editOf(exclude, change, (text) => (text.includes(entry) ? entry : ''));
  return excluded.before === excluded.after ? [] : [excluded];
}
