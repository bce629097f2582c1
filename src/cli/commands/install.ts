import type { Command } from 'commander';
import { pendingEdits, siteOf } from '../../hosts/install/site.js';
import { withPlaces } from '../../hosts/policy-fault.js';
import { hostNamed } from '../../hosts/registry.js';
import type { KeyPath } from '../../input/validate.js';
import { seenFrom } from '../../loading/files.js';
import { loadPolicy } from '../../loading/load.js';
import { InputError, type Position } from '../../problems.js';
import { applyAndShow, type InstallOptions, withInstallOptions } from '../installing.js';
import { printNote, withExamples } from '../io.js';

async function install(host: string, options: InstallOptions & { watch?: boolean }): Promise<void> {
  const installer = await hostNamed(host).installer();
  const site = siteOf(options);
  if (/[\\/]_npx[\\/]/.test(site.dist)) {
    throw new InputError({
      cause: "this copy of Tiergate is in npx's cache, which is emptied without notice",
      remedy: 'Install the package, in the project or globally, and run that.',
    });
  }
  const source = loadPolicy(site.workspace);
  const wanted = { policy: source.policy, watch: options.watch ?? false };
  const locate = (path: KeyPath): Position => seenFrom(process.cwd(), site.workspace.root, source.locate(path));
  const edits = withPlaces({ locate }, () => pendingEdits(installer, site, wanted));
  applyAndShow(host, edits, options, 'Already installed; nothing changed.');
  if (options.dryRun || edits.length === 0) return;
  const check = options.watch
    ? 'It only records; "tiergate runs" shows what it saw.'
    : `Check it with "tiergate doctor".`;
  printNote(`Installed. ${installer.next} ${check}`);
}

export function define(command: Command): void {
  withInstallOptions(command).option('--watch', 'only record what would have been done').action(install);
  withExamples(command, 'install claude-code', 'install pi --user --watch');
}
