import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { fieldsOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { AS_DEPENDENCY, isDependency } from '../install/dependency.js';
import { editOf, ownFileEdits, readSettings } from '../install/files.js';
import { absoluteProgram, HOOK_PROGRAM, HOOK_TIMEOUT_SECONDS, hookDenial } from '../install/hook-command.js';
import { type Handler, withHooks, withoutHooks } from '../install/hook-settings.js';
import type { Installer, Site } from '../install/installer.js';
import { exportClaudeCode } from './export.js';
import { CLAUDE_CODE } from './hook.js';

function folderOf({ user, workspace }: Site): string {
  return user ? process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude') : join(workspace.project, '.claude');
}

function settingsFiles(site: Site): string[] {
  return ['settings.json', ...(site.user ? [] : ['settings.local.json'])].map((name) => join(folderOf(site), name));
}

function handlerFor(site: Site, watch: boolean, event: string): Handler {
  const program = isDependency(site)
    ? `node "$CLAUDE_PROJECT_DIR/${AS_DEPENDENCY}/${HOOK_PROGRAM}"`
    : absoluteProgram(site);
  const command = `${program} hook claude-code${watch ? ' --watch' : ''}`;
  // Without this, a hook that cannot start lets the tool run.
  return {
    type: 'command',
    command,
    timeout: HOOK_TIMEOUT_SECONDS,
    ...(event === 'PreToolUse' && !watch && { onFailure: 'block' }),
  };
}

export const installClaudeCode: Installer = {
  edits(site, wanted) {
    const files = settingsFiles(site);
    const target = isDependency(site) ? files[0] : files.at(-1);
    const settings = files.map((file) =>
      editOf(file, (text) =>
        wanted && file === target
          ? withHooks(file, text, CLAUDE_CODE, (event) => handlerFor(site, wanted.watch, event))
          : withoutHooks(file, text),
      ),
    );
    const agents = wanted && !wanted.watch ? exportClaudeCode(wanted.policy) : [];
    return [...settings, ...ownFileEdits(join(folderOf(site), 'agents'), agents)];
  },
  async denial(site, probe) {
    const switches = [...settingsFiles({ ...site, user: true }), ...settingsFiles({ ...site, user: false })].map(
      (file) => ({
        file,
        off: fieldsOf(parseJson(readSettings(file)?.trim() || '{}', { file })).disableAllHooks,
      }),
    );
    const deciding = switches.findLast(({ off }) => off !== undefined);
    if (deciding?.off) throw new InputError({ file: deciding.file, cause: '"disableAllHooks" turns the guard off' });
    return hookDenial(settingsFiles(site), site, probe);
  },
  next: 'Start a new Claude Code session.',
};
