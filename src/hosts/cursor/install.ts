import { HOOK_TIMEOUT_SECONDS } from '../install/hook-command.js';
import { checkoutObstacle, hookInstaller } from '../install/hook-installer.js';
import type { Installer } from '../install/installer.js';
import { exportCursor } from './export.js';
import { CURSOR_EVENTS } from './hook.js';
import { cursor, HOOK_FILES } from './host.js';

const MATCHER = '^(Shell|Write|StrReplace|ApplyPatch|Delete|Task|MCP:.*)$';

export const installCursor: Installer = {
  ...hookInstaller({
    host: cursor,
    files: HOOK_FILES,
    version: 1,
    entries: (command, blocks) =>
      Object.fromEntries(
        Object.keys(CURSOR_EVENTS).map((event) => {
          const matcher = event.includes('ToolUse') ? MATCHER : undefined;
          const failClosed = (blocks && event === 'preToolUse') || undefined;
          return [event, [{ command, matcher, timeout: HOOK_TIMEOUT_SECONDS, failClosed }]];
        }),
      ),
    agents: exportCursor,
    probeFields: { hook_event_name: 'preToolUse', tool_name: 'Shell' },
  }),
  obstacle: async (site) => checkoutObstacle(cursor, site),
  next: "Cursor runs a project's hooks only in a trusted workspace, and in a worktree only if they are committed.",
};
