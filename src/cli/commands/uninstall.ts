import type { Command } from 'commander';
import { pendingEdits, siteOf } from '../../hosts/install/site.js';
import { hostNamed } from '../../hosts/registry.js';
import { applyAndShow, type InstallOptions, withInstallOptions } from '../installing.js';
import { printNote, withExamples } from '../io.js';

async function uninstall(id: string, options: InstallOptions): Promise<void> {
  const [host, site] = [hostNamed(id), siteOf(options)];
  const installer = await host.installer();
  const elsewhere = options.user ? '' : ' For an install made with --user, give --user here too.';
  const edits = pendingEdits(installer, site);
  applyAndShow(host, site, edits, options, `Not installed here; nothing changed.${elsewhere}`);
  if (installer.guardsAllProjects && edits.length > 0)
    printNote('This takes the guard out of this host in all your projects.');
}

export function define(command: Command): void {
  withInstallOptions(command).action(uninstall);
  withExamples(command, 'uninstall claude-code');
}
