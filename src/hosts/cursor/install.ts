import type { Borrowing } from '../host.js';
import { HOOK_TIMEOUT_SECONDS } from '../install/hook-command.js';
import { hookInstaller } from '../install/hook-installer.js';
import type { Installer } from '../install/installer.js';
import { exportCursor } from './export.js';
import { CURSOR_EVENTS } from './hook.js';
import { cursor } from './host.js';

const MATCHER = '^(Shell|Write|StrReplace|ApplyPatch|Delete|Task|MCP:.*)$';

export const installCursor: Installer = {
  ...hookInstaller({
    ...(cursor.borrows as Borrowing),
    host: cursor,
    projectFolder: '.cursor',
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
  obstacle: async ({ user }) =>
    user ? undefined : { unknown: 'Cursor cannot be asked whether it trusts this workspace' },
  next: "Cursor runs a project's hooks only in a trusted workspace, and in a worktree only if they are committed.",
};
