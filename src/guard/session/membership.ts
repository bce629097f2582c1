import type { Actor } from '../events.js';
import type { Session } from './session.js';
import { readSession, type SessionKey } from './store.js';

export const MEMBER_VARIABLE = 'TIERGATE_MEMBER_OF';

/** The environment that makes an agent's process a member of a task, with its tier, approval and counts. */
export function memberEnv({ host, session }: SessionKey, actor?: Actor): Record<string, string> {
  return { [MEMBER_VARIABLE]: JSON.stringify({ host, session, actor }) };
}

/** The session of the task that this process was started for. An agent at work in another project leads its own. */
export function joinedSession(own: Session, env: NodeJS.ProcessEnv): Session {
  const text = env[MEMBER_VARIABLE];
  const lead: (SessionKey & { actor?: Actor }) | undefined = text && JSON.parse(text);
  if (!lead || lead.session === own.session || !readSession(own.workspace.localDir, lead)) return own;
  return { ...own, host: lead.host, session: lead.session, member: lead.actor ?? { id: own.session } };
}
