import { join } from 'node:path';
import { homeOf } from '../home.js';
import { HOOK_EVENTS } from '../hooks/read.js';
import { gatewayByVariables } from '../install/gateway-variables.js';
import { HOOK_TIMEOUT_SECONDS, orBlock } from '../install/hook-command.js';
import { hookInstaller, hooksSwitchedOff } from '../install/hook-installer.js';
import { groupedEntries } from '../install/hook-layout.js';
import type { Installer } from '../install/installer.js';
import { exportQwenCode } from './export.js';
import { qwenCode } from './host.js';

const MATCHER = '^(write_file|edit|notebook_edit|run_shell_command|monitor|agent|send_message|workflow|mcp__.*)$';
const FILES = { user: 'settings.json', project: '.qwen/settings.json' };

export const installQwenCode: Installer = {
  ...hookInstaller({
    host: qwenCode,
    files: FILES,
    comments: true,
    // A project's settings load only when Qwen Code is started in the very folder that holds them.
    listsProjects: true,
    entries: (command, blocks) =>
      groupedEntries(HOOK_EVENTS, MATCHER, (event) => ({
        type: 'command',
        command: blocks && event === 'PreToolUse' ? orBlock(command) : command,
        timeout: HOOK_TIMEOUT_SECONDS,
      })),
    agents: exportQwenCode,
    probeFields: { tool_name: 'run_shell_command' },
  }),
  // Qwen Code lists its hooks only inside a session, with a login, so its settings are read instead.
  obstacle: async ({ cwd }) =>
    hooksSwitchedOff([join(homeOf(qwenCode), FILES.user), join(cwd, FILES.project)], { comments: true }),
  gateway: gatewayByVariables('OPENAI_BASE_URL', 'OPENAI_MODEL', ', and any OPENAI_API_KEY'),
  next: 'Start a new Qwen Code session.',
};
