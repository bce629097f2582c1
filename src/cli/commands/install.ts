import type { Command } from 'commander';
import { DEFAULT_PORT } from '../../gateway/loopback.js';
import { gearsOffWire } from '../../hosts/install/gears.js';
import { machineFile } from '../../hosts/install/git-exclude.js';
import type { Installer, Site, Wanted } from '../../hosts/install/installer.js';
import { pendingEdits, siteOf } from '../../hosts/install/site.js';
import { withPlaces } from '../../hosts/policy-fault.js';
import { hostNamed } from '../../hosts/registry.js';
import type { KeyPath } from '../../input/validate.js';
import { seenFrom } from '../../loading/files.js';
import { loadPolicy } from '../../loading/load.js';
import type { Policy } from '../../policy/policy.js';
import { InputError, type Position } from '../../problems.js';
import { applyAndShow, type InstallOptions, withInstallOptions } from '../installing.js';
import { printNote, withExamples } from '../io.js';

interface Choices extends InstallOptions {
  watch?: boolean;
  gateway?: string | boolean;
}

/** The address of the gateway that the host is to use, once it is clear that the gateway can serve it. */
function gatewayOf({ gateway: given }: Choices, { gateway }: Installer, policy: Policy): Wanted['gateway'] {
  if (!given) return given === false ? false : undefined;
  if (!gateway)
    throw new InputError({ cause: 'this host takes no --gateway', remedy: '"tiergate doctor" shows its gears.' });
  const [gear] = gearsOffWire(policy, gateway);
  if (gear) {
    const remedy = 'Add one in orchestration/models.yaml. The gateway does not translate between wires.';
    throw new InputError({ cause: `the ${gear} gear has no model on the host's wire, ${gateway.wire}`, remedy });
  }
  const url = given === true ? `http://127.0.0.1:${DEFAULT_PORT}` : given.replace(/(?:\/v1)?\/?$/, '');
  if (/^https?:/.test(url) && URL.canParse(url)) return url;
  throw new InputError({ cause: `--gateway takes an address such as http://127.0.0.1:8484, not "${url}"` });
}

function gatewayAdvice({ gateway }: Installer, site: Site, url: Wanted['gateway']): string | undefined {
  if (url) return `Keep "tiergate serve" running. ${gateway?.next(url)}`;
  if (!gateway || gateway.urlInUse(site)) return undefined;
  return 'This host cannot move the lead to a cheaper model for light tasks. The gateway can: install with --gateway.';
}

async function install(id: string, options: Choices): Promise<void> {
  const host = hostNamed(id);
  const installer = await host.installer();
  const site = siteOf(options);
  if (/[\\/]_npx[\\/]/.test(site.dist)) {
    throw new InputError({
      cause: "this copy of Tiergate is in npx's cache, which is emptied without notice",
      remedy: 'Install the package, in the project or globally, and run that.',
    });
  }
  const source = loadPolicy(site.workspace);
  const { policy } = source;
  const wanted = { policy, watch: options.watch ?? false, gateway: gatewayOf(options, installer, policy) };
  const locate = (path: KeyPath): Position => seenFrom(process.cwd(), site.workspace.root, source.locate(path));
  const edits = withPlaces({ locate }, () => pendingEdits(installer, site, wanted));
  applyAndShow(host, site, edits, options, 'Already installed; nothing changed.');
  if (options.dryRun || (edits.length === 0 && !wanted.gateway)) return;
  const check = options.watch
    ? 'It only records; "tiergate runs" shows what it saw.'
    : `Check it with "tiergate doctor".`;
  printNote(`Installed${installer.guardsAllProjects ? ', for all your projects' : ''}. ${installer.next} ${check}`);
  const uncommittable = machineFile(host, site);
  if (uncommittable) printNote(`Do not commit the hooks in ${uncommittable}: they name paths of this machine.`);
  const advice = gatewayAdvice(installer, site, wanted.gateway);
  if (advice) printNote(advice);
}

export function define(command: Command): void {
  withInstallOptions(command)
    .option('--watch', 'only record what would have been done')
    .option('--gateway [url]', "send the host's model calls through the gateway, so that the lead changes gear")
    .option('--no-gateway', 'stop doing so')
    .action(install);
  withExamples(command, 'install claude-code', 'install pi --user --watch');
}
