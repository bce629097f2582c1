import { join } from 'node:path';
import { type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { homeOf } from '../home.js';
import { HOOK_EVENTS } from '../hooks/read.js';
import { AS_DEPENDENCY, isDependency } from '../install/dependency.js';
import { editOf, ownFileEdits, readSettings } from '../install/files.js';
import { absoluteProgram, HOOK_PROGRAM, HOOK_TIMEOUT_SECONDS } from '../install/hook-command.js';
import { hooksSwitchedOff, probeHooks } from '../install/hook-installer.js';
import { groupedEntries } from '../install/hook-layout.js';
import { type HookEntries, HookSettings, shownSettings } from '../install/hook-settings.js';
import type { Installer, SettingsEdit, Site } from '../install/installer.js';
import { mainCheckout } from '../project-list.js';
import { exportClaudeCode } from './export.js';
import { GATEWAY_MARK, ownVariables, withGateway } from './gateway.js';
import { claudeCode, HOOK_FILES } from './host.js';

const TOOLS = 'Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|Agent|Task|SendMessage|Workflow|mcp__.*';
/** Cursor and Copilot load these hooks too. Copilot names the tool of an MCP server `server-tool`. */
const BORROWERS_TOOLS = 'Shell|StrReplace|ApplyPatch|Delete|MCP:.*|write_(bash|powershell|agent)|.+-.+';
/** Node reads the variable, as each shell spells that differently. Copilot does not set it, and starts at the top. */
const SHARED_PROGRAM = `node -e "require((process.env.CLAUDE_PROJECT_DIR||'.')+'/${AS_DEPENDENCY}/${HOOK_PROGRAM}')" tiergate`;

/** The last one is the user's alone, and is not committed. */
function settingsFiles({ user, workspace }: Site): string[] {
  if (user) return [join(homeOf(claudeCode), HOOK_FILES.user)];
  return [HOOK_FILES.project, HOOK_FILES.local].map((file) => join(workspace.project, file));
}

/** Every file that a session in this project reads, the deciding one last. A worktree gets the main checkout's local one. */
export function loadedFiles(site: Site): string[] {
  const own = [true, false].flatMap((user) => settingsFiles({ ...site, user }));
  return [...own, join(mainCheckout(site.workspace.project), HOOK_FILES.local)];
}

export function hookEntries(program: string, watch: boolean): HookEntries {
  return groupedEntries(HOOK_EVENTS, `^(${TOOLS}|${BORROWERS_TOOLS})$`, (event) => ({
    type: 'command',
    command: `${program} hook claude-code${watch ? ' --watch' : ''}`,
    timeout: HOOK_TIMEOUT_SECONDS,
    // Without this, a hook that cannot start lets the tool run.
    ...(event === 'PreToolUse' && !watch && { onFailure: 'block' }),
  }));
}

function entriesIn(file: string): HookEntries | undefined {
  const entries = new HookSettings(file).ownEntries(readSettings(file));
  return Object.keys(entries).length > 0 ? entries : undefined;
}

export function installedEntries(site: Site): HookEntries | undefined {
  return settingsFiles(site).map(entriesIn).find(Boolean);
}

/** `gateway` is the address to set, false for none, or absent to keep what the file has. */
function settingsEdit(file: string, entries: HookEntries, gateway?: string | false): SettingsEdit {
  const settings = new HookSettings(file);
  const change = (text: string | undefined): string | undefined => {
    const own = text?.includes(GATEWAY_MARK) ? ownVariables(settings.read(text)) : {};
    if (gateway === undefined || gateway === (own[GATEWAY_MARK] ?? false)) return settings.withEntries(text, entries);
    const bare = Object.keys(own).reduce((left, name) => left && settings.remove(left, ['env', name]), text);
    const hooked = settings.withEntries(bare, entries);
    if (gateway) return withGateway(file, hooked?.trim() ? hooked : settings.newFile, gateway);
    return hooked === settings.newFile ? undefined : hooked;
  };
  const ownPart = (text: string): string =>
    shownSettings({ hooks: settings.ownEntries(text), env: ownVariables(settings.read(text)) });
  return editOf(file, change, ownPart);
}

export const installClaudeCode: Installer = {
  edits(site, wanted) {
    const files = settingsFiles(site);
    const [target, program] = isDependency(site)
      ? [files[0], SHARED_PROGRAM]
      : [files.at(-1), absoluteProgram(join(site.dist, HOOK_PROGRAM))];
    const settings = files.map((file) =>
      settingsEdit(
        file,
        wanted && file === target ? hookEntries(program, wanted.watch) : {},
        wanted && file === files.at(-1) ? wanted.gateway : false,
      ),
    );
    const agents = wanted && !wanted.watch ? exportClaudeCode(wanted.policy) : [];
    return [...settings, ...ownFileEdits(join(files[0] as string, '../agents'), agents)];
  },
  denial: async (site, probe) => probeHooks(installedEntries(site) ?? {}, site, probe),
  async obstacle(site) {
    const off = hooksSwitchedOff(loadedFiles(site));
    if (off || site.user || site.cwd === site.workspace.project) return off;
    // From a subfolder or a worktree, Claude Code reads the project's local settings only, and on Windows not even those.
    if (process.platform !== 'win32' && entriesIn(settingsFiles(site).at(-1) as string)) return undefined;
    return 'Claude Code loads these hooks only in the top folder of the project; start it there, or install with --user';
  },
  gateway: {
    wire: 'anthropic',
    next: () => 'For a subscription login, give the provider "forwardAuth: true".',
    urlInUse(site) {
      const layers = loadedFiles(site).map((file) => fieldsOf(new HookSettings(file).read(readSettings(file)).env));
      const env: Fields = Object.assign({}, process.env, ...layers);
      return env.ANTHROPIC_MODEL === 'auto' ? textOf(env.ANTHROPIC_BASE_URL) : undefined;
    },
  },
  next: "Start a new Claude Code session, in the project's top folder.",
};
