import { tierRank } from '../../tiers.js';
import type { Grant } from '../approvals.js';
import { APPROVAL_MS, covers } from '../confirmation.js';
import { debtAfter } from '../debt.js';
import type { GuardEvent, Situation } from '../events.js';
import type { Approval, TaskState } from '../task.js';
import { newTask, UNSEEN } from '../update.js';
import { isFollowUp } from '../wording.js';
import { listSessions, readSession, updateSession } from './store.js';

// What a new session takes over from an earlier one.

/** An unattended run ends when it is blocked. Its rerun is a new session, and takes over the approval, once. */
export function takeApproval(
  localDir: string,
  task: TaskState,
  setting: Pick<Situation, 'policy' | 'policyHash' | 'now'>,
): Approval | undefined {
  const fits = (other?: TaskState): boolean =>
    other?.request === task.request && other.approval?.unused === true && covers(other.approval, task, setting);
  const donor = listSessions(localDir, setting.now - APPROVAL_MS).find((stored) => fits(stored.task));
  return (
    donor &&
    updateSession(localDir, donor, (current) =>
      current && fits(current.task)
        ? { value: { ...current, task: { ...current.task, approval: undefined } }, result: current.task.approval }
        : { result: undefined },
    )
  );
}

/** The same for a yes to single actions, which a person gave in a terminal. */
export function takeGrants(
  localDir: string,
  task: TaskState,
  keys: readonly string[],
  now: number,
): Grant[] | undefined {
  const unusedIn = (other?: TaskState): Grant[] =>
    other?.request === task.request && other.id !== task.id
      ? (other.answers?.grants ?? []).filter(
          ({ key, unused, expires }) => unused && expires > now && keys.includes(key),
        )
      : [];
  const donor = listSessions(localDir, now - APPROVAL_MS).find((stored) => unusedIn(stored.task).length > 0);
  return (
    donor &&
    updateSession(localDir, donor, (current) => {
      const taken = unusedIn(current?.task);
      if (!current?.task.answers) return { result: undefined };
      const { grants, open } = current.task.answers;
      const answers = { open, grants: grants.filter((each) => !taken.includes(each)) };
      return { value: { ...current, task: { ...current.task, answers } }, result: taken };
    })
  );
}

function forkOf(parent: TaskState, { fresh }: Situation): TaskState {
  return { ...parent, id: fresh.id, approval: undefined, answers: undefined, asked: [], held: undefined };
}

/** Clearing the conversation drops its task, but the work is still there, and so is the review that it owes. */
function afterClearing(localDir: string, host: string, situation: Situation): TaskState | undefined {
  const last = listSessions(localDir, situation.now - APPROVAL_MS).find((each) => each.host === host && !each.watch);
  // Its last turn was broken off, and only the next prompt's look will tell what that owes.
  if (last?.task.window?.editsSince) return forkOf(last.task, situation);
  const debt = last && debtAfter(situation, last.task);
  return debt && { ...newTask(situation, UNSEEN), debt };
}

/**
 * A fork has a new id, and few hosts say whose fork it is. So that it never starts lighter than its parent, it takes
 * the heaviest task among the host's recent sessions. It takes no approval.
 */
export function parentTask(
  localDir: string,
  host: string,
  event: GuardEvent,
  situation: Situation,
): TaskState | undefined {
  if (event.kind === 'recap' && event.cleared) return afterClearing(localDir, host, situation);
  const continues =
    event.kind === 'recap' ? event.continued : event.kind === 'prompt' && host !== 'cli' && isFollowUp(event.text);
  if (!continues) return undefined;
  const named = event.kind === 'recap' && event.parent && readSession(localDir, { host, session: event.parent });
  const weight = ({ tier, words, debt }: TaskState): number =>
    Math.max(...[tier, words.tier, debt?.rating.tier ?? tier].map(tierRank));
  const recent = named
    ? [named]
    : listSessions(localDir, situation.now - APPROVAL_MS).filter((each) => each.host === host);
  const [parent] = recent.map(({ task }) => task).sort((a, b) => weight(b) - weight(a));
  return parent && weight(parent) >= tierRank('T2') ? forkOf(parent, situation) : undefined;
}
