import { join } from 'node:path';
import { homeOf } from '../home.js';
import { HOOK_EVENTS } from '../hooks/read.js';
import { gatewayByVariables } from '../install/gateway-variables.js';
import { HOOK_TIMEOUT_SECONDS } from '../install/hook-command.js';
import { checkoutObstacle, hookInstaller, hooksSwitchedOff } from '../install/hook-installer.js';
import type { Installer } from '../install/installer.js';
import { exportCopilot } from './export.js';
import { copilot, HOOK_FILES } from './host.js';

const SETTINGS = ['.claude', '.github/copilot'].flatMap((folder) => [
  `${folder}/settings.json`,
  `${folder}/settings.local.json`,
]);

export const installCopilot: Installer = {
  ...hookInstaller({
    host: copilot,
    files: HOOK_FILES,
    version: 1,
    // With event names in this spelling, Copilot sends the fields of the shared protocol. It blocks on any failure.
    entries: (command) =>
      Object.fromEntries(
        HOOK_EVENTS.map((event) => [event, [{ type: 'command', command, timeoutSec: HOOK_TIMEOUT_SECONDS }]]),
      ),
    agents: exportCopilot,
  }),
  async obstacle(site) {
    const { project } = site.workspace;
    const home = homeOf(copilot);
    const settings = [join(home, 'settings.json'), ...SETTINGS.map((file) => join(project, file))];
    const own = site.user ? join(home, HOOK_FILES.user) : join(project, HOOK_FILES.project);
    const off = hooksSwitchedOff(settings, { comments: true }) ?? hooksSwitchedOff([own]);
    return off ?? checkoutObstacle(copilot, site);
  },
  gateway: gatewayByVariables('COPILOT_PROVIDER_BASE_URL', 'COPILOT_MODEL'),
  next: "Start Copilot again. It runs a project's hooks only in a trusted folder, and in a worktree only if they are committed.",
};
