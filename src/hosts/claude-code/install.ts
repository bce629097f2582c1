import { join } from 'node:path';
import { type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { homeOf } from '../home.js';
import { HOOK_EVENTS } from '../hooks/read.js';
import { AS_DEPENDENCY, isDependency } from '../install/dependency.js';
import { editOf, ownFileEdits, readSettings } from '../install/files.js';
import { absoluteProgram, HOOK_PROGRAM, HOOK_TIMEOUT_SECONDS } from '../install/hook-command.js';
import { hooksSwitchedOff, probeHooks } from '../install/hook-installer.js';
import { groupedEntries } from '../install/hook-layout.js';
import { type HookEntries, HookSettings, shownSettings } from '../install/hook-settings.js';
import type { Installer, SettingsEdit, Site } from '../install/installer.js';
import { appendJson } from '../install/json-splice.js';
import { exportClaudeCode } from './export.js';
import { claudeCode } from './host.js';

const TOOLS = 'Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|Agent|Task|SendMessage|Workflow|mcp__.*';
/** Cursor and Copilot load these hooks too. Copilot names the tool of an MCP server `server-tool`. */
const BORROWERS_TOOLS = 'Shell|StrReplace|ApplyPatch|Delete|MCP:.*|write_(bash|powershell|agent)|.+-.+';
/** Node reads the variable, as each shell spells that differently. Copilot does not set it, and starts at the top. */
const SHARED_PROGRAM = `node -e "require((process.env.CLAUDE_PROJECT_DIR||'.')+'/${AS_DEPENDENCY}/${HOOK_PROGRAM}')" tiergate`;
/** Claude Code ignores this variable. It says that Tiergate added the others. */
const GATEWAY_MARK = 'TIERGATE_GATEWAY';

function folderOf({ user, workspace }: Site): string {
  return user ? homeOf(claudeCode) : join(workspace.project, '.claude');
}

/** The last one is the user's alone, and is not committed. */
function settingsFiles(site: Site): string[] {
  return ['settings.json', ...(site.user ? [] : ['settings.local.json'])].map((name) => join(folderOf(site), name));
}

/** Every file that a session in this project reads, the deciding one last. */
export function loadedFiles(site: Site): string[] {
  return [true, false].flatMap((user) => settingsFiles({ ...site, user }));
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

export function installedEntries(site: Site): HookEntries | undefined {
  const all = settingsFiles(site).map((file) => new HookSettings(file).ownEntries(readSettings(file)));
  return all.find((entries) => Object.keys(entries).length > 0);
}

function gatewayVariables(url: string): Record<string, string> {
  return {
    [GATEWAY_MARK]: url,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_MODEL: 'auto',
    ANTHROPIC_DEFAULT_SONNET_MODEL: 'auto',
    ANTHROPIC_DEFAULT_HAIKU_MODEL: 'fast',
    ANTHROPIC_DEFAULT_OPUS_MODEL: 'slow',
    CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1',
  };
}

/** The variables that Tiergate added, less any that the user has changed since. */
function ownVariables(settings: Fields): Fields {
  const env = fieldsOf(settings.env);
  const url = textOf(env[GATEWAY_MARK]);
  return Object.fromEntries(
    Object.entries(url ? gatewayVariables(url) : {}).filter(([name, value]) => env[name] === value),
  );
}

function withGateway(file: string, text: string, url: string): string {
  const { env } = new HookSettings(file).read(text);
  if (env === undefined) return appendJson(text, [], gatewayVariables(url), 'env');
  return Object.entries(gatewayVariables(url)).reduce((edited, [name, value]) => {
    if (!(name in fieldsOf(env))) return appendJson(edited, ['env'], value, name);
    throw new InputError({
      file,
      cause: `sets ${name}, which the gateway needs`,
      remedy: 'Remove it, then install again.',
    });
  }, text);
}

/** `gateway` is the address to set, false for none, or absent to keep what the file has. */
function settingsEdit(file: string, entries: HookEntries, gateway?: string | false): SettingsEdit {
  const settings = new HookSettings(file);
  const change = (text: string | undefined): string | undefined => {
    const own = ownVariables(settings.read(text));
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
    return [...settings, ...ownFileEdits(join(folderOf(site), 'agents'), agents)];
  },
  denial: async (site, probe) => probeHooks(installedEntries(site) ?? {}, site, probe),
  async obstacle(site) {
    const off = hooksSwitchedOff(loadedFiles(site));
    if (off || site.user || site.cwd === site.workspace.project) return off;
    return {
      unknown: "Claude Code may not read the project's settings when started in a subfolder; --user holds everywhere",
    };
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
  next: 'Start a new Claude Code session.',
};
