import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { tryParseJson } from '../../json.js';
import { fieldsOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import type { Site } from './installer.js';

export const HOOK_TIMEOUT_SECONDS = 30;
export const HOOK_PROGRAM = 'cli.cjs';

export interface Machine {
  platform: string;
  execPath: string;
}

/** Homebrew removes the folder of a version when it upgrades, and keeps a link to the newest. */
function lastingPath(node: string): string {
  const link = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  return existsSync(link) ? link : node;
}

function escaped(path: string): string {
  return path.replace(/["$`\\]/g, '\\$&');
}

/** Names Node and the script by their paths, as a host's PATH may hold neither. */
export function absoluteProgram(script: string, { platform, execPath }: Machine = process): string {
  const paths = [lastingPath(execPath), script];
  if (platform !== 'win32') return paths.map((path) => `"${escaped(path)}"`).join(' ');
  // The shell may be PowerShell, cmd or Git Bash. Only a first word with no quotes starts a program in all three.
  const [node = '', file] = paths.map((path) => path.replaceAll('\\', '/'));
  return `${/^[\w:/.-]+$/.test(node) ? node : 'node'} "${file}"`;
}

/** Runs the script with the Node in `folder` or, once that is removed, with the one on the PATH. */
export function preferringNode(folder: string | undefined, script: string): string {
  if (process.platform === 'win32') return absoluteProgram(script);
  return `PATH="${escaped(folder ?? dirname(lastingPath(process.execPath)))}:$PATH" node "${escaped(script)}"`;
}

/** Makes a hook that cannot start block the call, in a host that blocks only on code 2. PowerShell 5 has no `||`. */
export function orBlock(command: string, { platform }: Machine = process): string {
  return platform === 'win32' ? command : `${command} || exit 2`;
}

/** Puts an event to an installed command through a shell, as the host would, and returns the reason of its denial. */
export function hookDenial(command: string, event: object, { workspace, cwd }: Site): string | undefined {
  const { status, stdout, stderr } = spawnSync(command, {
    shell: true,
    cwd,
    env: { ...process.env, CLAUDE_PROJECT_DIR: workspace.project },
    input: JSON.stringify(event),
    encoding: 'utf8',
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  });
  if (status !== 0) {
    const cause = stderr.split('\n').find((line) => /error|not found|could not/i.test(line)) ?? `exit code ${status}`;
    throw new InputError({ cause: `the installed command failed: ${cause.trim()}` });
  }
  const output = fieldsOf(tryParseJson(stdout));
  const { permissionDecision = output.permission, permissionDecisionReason = output.agent_message } = fieldsOf(
    output.hookSpecificOutput,
  );
  return permissionDecision === 'deny' ? textOf(permissionDecisionReason) : undefined;
}
