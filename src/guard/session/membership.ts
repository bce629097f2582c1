import type { Workspace } from '../../storage/workspace.js';
import type { Actor } from '../events.js';
import { readSession, type SessionKey } from './store.js';

const VARIABLE = 'TIERGATE_MEMBER_OF';

export interface Membership extends SessionKey {
  /** Absent when the process that starts the member does not know which one it will be. */
  actor?: Actor;
}

/** The environment that makes an agent's process a member of a task, with its tier, approval and counts. */
export function memberEnv({ host, session }: SessionKey, actor?: Actor): Record<string, string> {
  return { [VARIABLE]: JSON.stringify({ host, session, actor }) };
}

/** The task that this process is a member of. An agent at work in some other project leads its own. */
export function membershipIn(workspace: Workspace, env: NodeJS.ProcessEnv): Membership | undefined {
  const membership: Membership | undefined = env[VARIABLE] ? JSON.parse(env[VARIABLE]) : undefined;
  return membership && readSession(workspace.localDir, membership) && membership;
}
