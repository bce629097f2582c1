import type { Actor } from '../events.js';
import { worktreeOf } from './places.js';
import type { Session } from './session.js';

export const MEMBER_VARIABLE = 'TIERGATE_MEMBER_OF';

/** A session, and where its policy and state are. */
export type Lead = Pick<Session, 'host' | 'session' | 'workspace'>;

/** The environment that makes an agent's process a member of a task, with its policy, tier, approval and counts. */
export function memberEnv({ host, session, workspace }: Lead, actor?: Actor): Record<string, string> {
  return { [MEMBER_VARIABLE]: JSON.stringify({ host, session, workspace, actor }) };
}

/** The session of the task that this process was started for. An agent at work in another project leads its own. */
export function joinedSession(own: Session, env: NodeJS.ProcessEnv): Session {
  const text = env[MEMBER_VARIABLE];
  if (!text) return own;
  const { actor = { id: own.session }, ...lead }: Lead & { actor?: Actor } = JSON.parse(text);
  const { project } = own.workspace;
  const sameWork = project === lead.workspace.project || worktreeOf(project) !== undefined;
  return sameWork && lead.session !== own.session ? { ...own, ...lead, member: actor } : own;
}
