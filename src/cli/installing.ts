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

function diffOf({ file, before, after, ownPart }: SettingsEdit): string {
  return unifiedDiff(shownPath(file).replace(/^\//, ''), before && ownPart(before), after && ownPart(after));
}

function summaryOf({ file, before, after }: SettingsEdit): string {
  return `${after === undefined ? 'Removed' : before === undefined ? 'Wrote' : 'Updated'} ${shownPath(file)}`;
}

/** The user's settings are shown as a diff. Tiergate's own files are long, so only a dry run shows their text. */
function render(edits: SettingsEdit[], { dryRun }: InstallOptions): string {
  const named = edits.filter(({ isOwnFile }) => isOwnFile && !dryRun);
  const diffs = edits.filter((edit) => !named.includes(edit)).map(diffOf);
  return colourDiff(diffs.join('')) + named.map(summaryOf).join('\n');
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
  const changes = edits.map((edit) => ({ file: edit.file, diff: diffOf(edit) }));
  printResult({ host: host.id, written: !options.dryRun, changes }, options, () => render(edits, options) || ifNone);
}
