import type { JudgedAction } from '../../actions/action.js';
import { judgeCall } from '../../actions/judge.js';
import { nestedFolders, withNestedPolicies } from '../../loading/nested.js';
import { loadSnapshot } from '../../loading/snapshot.js';
import { hashOf } from '../../policy/hash.js';
import { InputError } from '../../problems.js';
import { appendLedger } from '../../storage/ledger.js';
import type { Workspace } from '../../storage/workspace.js';
import { callOf } from '../actions.js';
import { type Grant, openQuestion } from '../approvals.js';
import type { SpendMeter } from '../budget.js';
import type { Actor, GuardDecision, GuardEvent, RanEvent, Situation } from '../events.js';
import { decide, type Ruling } from '../guard.js';
import type { GuardEntry } from '../ledger-entries.js';
import type { Approval, TaskState } from '../task.js';
import { diskOf } from './disk.js';
import { parentTask, takeApproval, takeGrants } from './handover.js';
import { type Listings, needsGit } from './look.js';
import { type HostFiles, locatePath } from './places.js';
import { keepCopies, type Saved } from './saving.js';
import { forgetOldSessions, readSession, type SessionKey, updateSession } from './store.js';
import { surroundingsOf } from './surroundings.js';
import { listDirty } from './tree.js';

const ID_DIGITS = 10;

/** The sessions of `doctor` start with this, and stay out of the ledger. */
export const PROBE_SESSION = 'tiergate-doctor-';

export type Setting = Pick<Situation, 'policy' | 'policyHash' | 'broken' | 'now'>;

/** One conversation in a host, as its adapter describes it. */
export interface Session extends SessionKey, Partial<Pick<Situation, 'canAsk' | 'watch' | 'howToRun' | 'gatesRunBy'>> {
  workspace: Workspace;
  /** The folder that relative paths start from. Default: the project. */
  cwd?: string;
  transcript?: string;
  /** Needed by every session that writes or runs commands. */
  hostFiles?: HostFiles;
  /** Present when this agent is a member of the session's task, and not its lead. */
  member?: Actor;
  /** Prepares to measure what the task has spent. */
  meter?(policy: Situation['policy'], event: GuardEvent): Promise<SpendMeter>;
}

/** The policy, with the nested policies above `paths`. */
export async function loadSetting(workspace: Workspace, paths: readonly string[] = []): Promise<Setting> {
  try {
    const { policy, hash } = await loadSnapshot(workspace);
    return { policy: await withNestedPolicies(workspace, policy, paths), policyHash: hash, now: Date.now() };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { policy } = await loadSnapshot({ ...workspace, root: undefined });
    return { policy, policyHash: 'broken', broken: error.message.slice(0, 2000), now: Date.now() };
  }
}

/** What had to be waited for before the rules run, as they themselves never wait. */
interface Gathered {
  actions: JudgedAction[];
  meter?: SpendMeter;
  listings?: Listings;
}

function situationOf(
  session: Session,
  setting: Setting,
  event: GuardEvent,
  { actions, meter, listings }: Gathered,
): Situation {
  const { workspace, cwd = workspace.project, canAsk = false, watch = false } = session;
  const id = Math.floor(Math.random() * 16 ** ID_DIGITS)
    .toString(16)
    .padStart(ID_DIGITS, '0');
  const locate: Situation['locate'] = (path) => locatePath(workspace, cwd, path, session.hostFiles);
  return {
    ...setting,
    canAsk,
    watch,
    gatesRunBy: session.host === 'cli' ? 'run' : (session.gatesRunBy ?? 'lead'),
    fresh: { id, request: event.kind === 'prompt' ? hashOf(event.text.trim()) : id },
    actionsOf: () => actions,
    locate,
    meter,
    agentPrograms: session.hostFiles?.programs,
    // `run` keeps its own copies of the files, and reports the whole result.
    disk: session.host === 'cli' ? undefined : diskOf({ ...session, cwd }, setting.policy.grading, locate, listings),
    howToRun: session.howToRun ?? ((gate) => `Have an agent that is not the author do the ${gate}.`),
  };
}

async function actionsOf(session: Session, { policy }: Setting, event: GuardEvent): Promise<Saved> {
  const { workspace, cwd = workspace.project, hostFiles, watch } = session;
  const call = callOf(event);
  if (!call) return { actions: [] };
  const actions = judgeCall(policy.grading, call, surroundingsOf(workspace.project, cwd, hostFiles));
  return watch ? { actions } : keepCopies(actions);
}

function record({ workspace, host, session, transcript, watch }: Session, { facts }: Ruling, at: number): void {
  const entries = facts.map((fact): GuardEntry => {
    const bounds = fact.kind === 'start' || fact.kind === 'finish';
    return { at, host, session, ...fact, ...(bounds && { transcript }), ...(watch && { watch }) };
  });
  if (!session.startsWith(PROBE_SESSION)) appendLedger(workspace.localDir, 'guard', entries);
}

export type Submitted = Ruling & { setting: Setting };

/** Only the lead's prompts start a task, and only the lead's finish ends it. */
const LEAD_EVENTS: GuardEvent['kind'][] = ['prompt', 'finish', 'recap'];

/** The task's files, if one lies under a nested policy that the setting lacks. */
function pathsNeedingPolicy(
  { workspace }: Session,
  { policy, broken }: Setting,
  task?: TaskState,
): string[] | undefined {
  const paths = [...(task?.files ?? []), ...(task?.debt?.files ?? [])].map(({ path }) => path);
  const lacks = (wanted: string): boolean => !policy.grading.nested?.some(({ folder }) => folder === wanted);
  return !broken && nestedFolders(workspace, paths).some(lacks) ? paths : undefined;
}

/** Only a ruling shows which files an event changes. If they need another policy, nothing is stored, and they are returned. */
function rule(session: Session, given: GuardEvent, setting: Setting, gathered: Gathered): Submitted | string[] {
  const { workspace, host, watch, member } = session;
  const { localDir } = workspace;
  if (member && LEAD_EVENTS.includes(given.kind)) return { facts: [], setting };
  const event = member && 'call' in given ? { ...given, by: ('by' in given && given.by) || member } : given;
  const situation = situationOf(session, setting, event, gathered);
  let taken: Approval | undefined;
  let takenGrants: Grant[] | undefined;
  const ruling = updateSession<Ruling | string[]>(localDir, session, (stored) => {
    if (!stored && event.kind === 'prompt') forgetOldSessions(localDir, setting.now);
    const parent = stored ? undefined : parentTask(localDir, host, event, situation);
    const before = stored?.task ?? parent;
    let result = decide(situation, before, event);
    const paths = pathsNeedingPolicy(session, setting, result.task);
    if (paths) return { result: paths };
    if (result.objection && result.task) {
      // Kept outside, as this function runs again when another process gets in first.
      const asked = openQuestion(result.task, result.objection.code);
      if (result.task.held === 'waiting') taken ??= takeApproval(localDir, result.task, setting);
      if (asked) takenGrants ??= takeGrants(localDir, result.task, asked.keys, setting.now);
      if (taken || takenGrants)
        result = decide({ ...situation, inherited: taken, inheritedGrants: takenGrants }, before, event);
    }
    if (parent) {
      const { id, tier, domain } = parent;
      result.facts.unshift({ kind: 'start', task: id, tier, domain, basis: 'default', policy: setting.policyHash });
    }
    const { task } = result;
    return { value: task && { host, session: session.session, task, ...(watch && { watch }) }, result };
  });
  if (Array.isArray(ruling)) return ruling;
  record(session, ruling, setting.now);
  return { ...ruling, setting };
}

/** Whether the guard waits to hear how this call ended. Of most it does not, and then no policy need be read. */
export function awaitsCall(session: Session, { call, failed }: RanEvent): boolean {
  const task = readSession(session.workspace.localDir, session)?.task;
  if (!task) return false;
  const wrote = failed && task.files.some(({ calls }) => calls?.includes(call));
  return wrote || [...task.asked, ...task.members, ...(task.answers?.open ?? [])].some((each) => each.call === call);
}

/** The answer that `submit` would give, with no task stored and nothing recorded. */
export async function preview(session: Session, event: GuardEvent): Promise<GuardDecision> {
  const situation = situationOf(session, await loadSetting(session.workspace), event, { actions: [] });
  return decide(situation, readSession(session.workspace.localDir, session)?.task, event);
}

/** A finish will need git's costly listings, so they start before the policy is loaded. A failure shows at the look. */
async function startListing(session: Session, event: GuardEvent): Promise<Listings | undefined> {
  if (event.kind !== 'finish' || event.membersAtWork || session.member) return undefined;
  try {
    const task = readSession(session.workspace.localDir, session)?.task;
    const tops = Object.keys((task && needsGit(task) && task.window?.reflogs) || {});
    return Object.fromEntries(await Promise.all(tops.map(async (top) => [top, await listDirty(top)])));
  } catch {
    return undefined;
  }
}

/** Puts one event to the guard, stores the task and writes the ledger. Any number of processes may do so at once. */
export async function submit(session: Session, event: GuardEvent): Promise<Submitted> {
  const listing = startListing(session, event);
  const setting = await loadSetting(session.workspace);
  try {
    const { actions, notice } = await actionsOf(session, setting, event);
    const meter = await session.meter?.(setting.policy, event);
    const gathered = { actions, meter, listings: await listing };
    let ruling = rule(session, event, setting, gathered);
    for (const paths: string[] = []; Array.isArray(ruling); ) {
      paths.push(...ruling);
      ruling = rule(session, event, await loadSetting(session.workspace, paths), gathered);
    }
    if (!notice || ruling.objection?.answer === 'deny') return ruling;
    const withNotice = (text?: string): string => (text ? `${text}\n${notice}` : notice);
    return { ...ruling, notice: withNotice(ruling.notice), briefing: withNotice(ruling.briefing) };
  } catch (error) {
    // A throw would stop the agent's tool call.
    if (!session.watch) throw error;
    return { facts: [], setting, notice: `Tiergate: nothing was recorded: ${(error as Error).message}` };
  }
}
