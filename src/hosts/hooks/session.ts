import { dirname } from 'node:path';
import { joinedSession } from '../../guard/session/membership.js';
import type { Session } from '../../guard/session/session.js';
import { readSession, type SessionKey } from '../../guard/session/store.js';
import { fieldsOf, textOf } from '../../json-fields.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { transcriptMeter } from '../../transcripts/meter.js';
import { howToStartGate } from '../agents.js';
import type { Host } from '../host.js';
import { hostFiles } from '../registry.js';
import type { HookHost, HookInput } from './protocol.js';

/** The project in which a session has its task, among those that hold one of these folders. */
function workspaceWithTask(key: SessionKey, folders: string[]): Workspace | undefined {
  const outer: string[] = [];
  for (const cwd of new Set(folders)) {
    const workspace = findWorkspace({ cwd });
    if (readSession(workspace.localDir, key)) return workspace;
    if (dirname(workspace.project) !== workspace.project) outer.push(dirname(workspace.project));
  }
  return outer.length > 0 ? workspaceWithTask(key, outer) : undefined;
}

/**
 * An event's `cwd` is where a command runs, which may be outside the project or in a nested repository. The task stays
 * where the session began: the host names that folder, or starts its hooks there.
 */
function workspaceOf(key: SessionKey, start: string | undefined, { cwd }: HookInput, root?: string): Workspace {
  if (start || root) return findWorkspace({ root, cwd: start || cwd });
  const isElsewhere = cwd !== process.cwd();
  return (isElsewhere && workspaceWithTask(key, [process.cwd(), cwd])) || findWorkspace({ cwd });
}

export function sessionOf(host: Host, hooks: HookHost, input: HookInput, root?: string): Session {
  const key = { host: host.id, session: input.session_id };
  const transcript = textOf(input.transcript_path);
  const own: Session = {
    ...key,
    workspace: workspaceOf(key, hooks.startFolder?.(fieldsOf(input)), input, root),
    hostFiles: hostFiles(),
    cwd: input.cwd,
    transcript,
    meter: transcript && host.transcripts ? transcriptMeter(transcript, host.transcripts) : undefined,
    canAsk: host.can.ask && !hooks.unattended?.(input),
    howToRun: howToStartGate,
  };
  return joinedSession(own, process.env);
}
