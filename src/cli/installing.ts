import { Argument, type Command } from 'commander';
import type { Host } from '../hosts/host.js';
import { applyEdit } from '../hosts/install/files.js';
import { excludeEdits } from '../hosts/install/git-exclude.js';
import type { SettingsEdit, Site } from '../hosts/install/installer.js';
import type { SiteOptions } from '../hosts/install/site.js';
import { hostIds } from '../hosts/registry.js';
import { colourDiff } from '../report/diff.js';
import { within } from '../storage/paths.js';
import { unifiedDiff } from '../unified-diff.js';
import { printResult } from './io.js';

export interface InstallOptions extends SiteOptions {
  dryRun?: boolean;
  json?: boolean;
}

export function withProfileAndJson(command: Command): Command {
  return command
    .option('--profile <name>', 'the profile, in a host that has several (default: all)')
    .option('--json', 'print JSON');
}

export function withInstallOptions(command: Command): Command {
  return withProfileAndJson(command)
    .addArgument(new Argument('<host>').choices(hostIds()))
    .option('--user', "the user's own settings, for every project")
    .option('--dry-run', 'show the diff and write nothing');
}

function shownPath(file: string): string {
  return within('', file) ?? file.replaceAll('\\', '/');
}

export function applyAndShow(
  host: Host,
  site: Site,
  own: SettingsEdit[],
  options: InstallOptions,
  ifNone: string,
): void {
  const edits = [...own, ...excludeEdits(host, site, own)];
  if (!options.dryRun) for (const edit of edits) applyEdit(edit);
  const changes = edits.map(({ file, before, after, ownPart }) => ({
    file,
    diff: unifiedDiff(shownPath(file).replace(/^\//, ''), before && ownPart(before), after && ownPart(after)),
  }));
  printResult(
    { host: host.id, written: !options.dryRun, changes },
    options,
    () => colourDiff(changes.map(({ diff }) => diff).join('')) || ifNone,
  );
}
