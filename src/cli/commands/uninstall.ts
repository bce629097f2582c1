import type { Command } from 'commander';
import type { HostName } from '../../guard/ledger-entries.js';
import { pendingEdits, siteOf } from '../../hosts/install/hosts.js';
import { applyAndShow, type InstallOptions, withInstallOptions } from '../installing.js';
import { withExamples } from '../io.js';

function uninstall(host: HostName, options: InstallOptions): void {
  const elsewhere = options.user ? '' : ' For an install made with --user, give --user here too.';
  applyAndShow(host, pendingEdits(host, siteOf(options)), options, `Not installed here; nothing changed.${elsewhere}`);
}

export function define(command: Command): void {
  withInstallOptions(command).action(uninstall);
  withExamples(command, 'uninstall claude-code');
}
