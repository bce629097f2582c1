import type { Command } from 'commander';
import { pendingEdits, siteOf } from '../../hosts/install/site.js';
import { hostNamed } from '../../hosts/registry.js';
import { applyAndShow, type InstallOptions, withInstallOptions } from '../installing.js';
import { withExamples } from '../io.js';

async function uninstall(host: string, options: InstallOptions): Promise<void> {
  const installer = await hostNamed(host).installer();
  const elsewhere = options.user ? '' : ' For an install made with --user, give --user here too.';
  applyAndShow(
    host,
    pendingEdits(installer, siteOf(options)),
    options,
    `Not installed here; nothing changed.${elsewhere}`,
  );
}

export function define(command: Command): void {
  withInstallOptions(command).action(uninstall);
  withExamples(command, 'uninstall claude-code');
}
