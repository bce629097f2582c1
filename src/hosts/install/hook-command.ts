import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fieldsOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import type { HookInput } from '../hooks/protocol.js';
import { readSettings } from './files.js';
import { ownHandlers } from './hook-settings.js';
import type { Probe, Site } from './installer.js';

export const HOOK_TIMEOUT_SECONDS = 30;
export const HOOK_PROGRAM = 'cli.cjs';

function quoted(path: string): string {
  return `"${process.platform === 'win32' ? path.replaceAll('\\', '/') : path.replace(/["$`\\]/g, '\\$&')}"`;
}

/** Names Node and this package by their paths, as a host's PATH may hold neither. */
export function absoluteProgram({ dist }: Site): string {
  return `${quoted(process.execPath)} ${quoted(join(dist, HOOK_PROGRAM))}`;
}

/** Runs the command that the settings name, through a shell, as the host would. */
export async function hookDenial(
  files: string[],
  { workspace }: Site,
  { session, command }: Probe,
): Promise<string | undefined> {
  const installed = files
    .flatMap((file) => ownHandlers(file, readSettings(file)))
    .find(({ event }) => event === 'PreToolUse');
  if (!installed) throw new InputError({ cause: 'no PreToolUse hook is installed' });
  const cwd = workspace.project;
  const event: HookInput = {
    hook_event_name: 'PreToolUse',
    session_id: session,
    cwd,
    tool_name: 'Bash',
    tool_input: { command },
    tool_use_id: session,
  };
  const { status, stdout, stderr } = spawnSync(String(installed.handler.command), {
    shell: true,
    cwd,
    env: { ...process.env, CLAUDE_PROJECT_DIR: cwd },
    input: JSON.stringify(event),
    encoding: 'utf8',
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  });
  if (status !== 0) {
    const cause = stderr.split('\n').find((line) => /error|not found|could not/i.test(line)) ?? `exit code ${status}`;
    throw new InputError({ cause: `the installed command failed: ${cause.trim()}` });
  }
  const output = fieldsOf(fieldsOf(JSON.parse(stdout || '{}')).hookSpecificOutput);
  return output.permissionDecision === 'deny' ? textOf(output.permissionDecisionReason) : undefined;
}
