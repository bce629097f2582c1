import { homedir } from 'node:os';
import { join } from 'node:path';
import { editOf, ownFileEdits } from '../install/files.js';
import { absoluteProgram, HOOK_TIMEOUT_SECONDS, hookDenial } from '../install/hook-command.js';
import { type Handler, withHooks, withoutHooks } from '../install/hook-settings.js';
import type { Installer, Site } from '../install/installer.js';
import { exportCodex } from './export.js';
import { CODEX } from './hook.js';

function folderOf({ user, workspace }: Site): string {
  return user ? process.env.CODEX_HOME || join(homedir(), '.codex') : join(workspace.project, '.codex');
}

export const installCodex: Installer = {
  edits(site, wanted) {
    const file = join(folderOf(site), 'hooks.json');
    const handlerFor = (event: string): Handler => {
      // Codex blocks on exit code 2 only, so a hook that cannot start would let the tool run.
      const ending = wanted?.watch ? ' --watch' : event === 'PreToolUse' ? ' || exit 2' : '';
      return {
        type: 'command',
        command: `${absoluteProgram(site)} hook codex${ending}`,
        timeout: HOOK_TIMEOUT_SECONDS,
      };
    };
    const hooks = editOf(file, (text) =>
      wanted ? withHooks(file, text, CODEX, handlerFor) : withoutHooks(file, text),
    );
    const agents = wanted && !wanted.watch ? exportCodex(wanted.policy) : [];
    return [hooks, ...ownFileEdits(join(folderOf(site), 'agents'), agents)];
  },
  denial: (site, probe) => hookDenial([join(folderOf(site), 'hooks.json')], site, probe),
  next: 'Codex skips new or changed hooks until you trust them: open /hooks in Codex.',
};
