import { cellOf } from '../../guard/cells.js';
import { loadSetting, type Session, type Setting } from '../../guard/session/session.js';
import { readSession } from '../../guard/session/store.js';
import type { TaskState } from '../../guard/task.js';
import { combineDemands, type Demand, demandReader, NO_DEMAND } from '../../routing/demand.js';
import { chooseGear, type GearChoice } from '../../routing/gear.js';
import { switchPays } from '../../routing/switching.js';
import { GEARS, type Gear, recordOf } from '../../tiers.js';
import { type HostModel, isGatewayModel, modelName, modelOfGear } from './gear-models.js';

/** A conversation that fills more of the fast model's window than this would soon be compacted there. */
const FULLEST_WINDOW = 0.7;

/** What the lead is told when the slow model takes over a turn that the host had ended. */
export const GO_ON = 'Tiergate: the last request failed. Go on with the task.';

/** A request of the lead that the host is about to make. */
export interface NextRequest {
  /** The model that the host would use for it. */
  offered: HostModel;
  available: readonly HostModel[];
  contextTokens: number;
  /** The user's default model, for a host in which the user can pick another before the first request. */
  configured?: HostModel;
  /** The first model offered may be left over from an earlier change of gear, as in a resumed session. */
  leftOver?: boolean;
  /** A model that the host may offer only because the lead has used it. */
  echo?: HostModel;
}

export interface Shift {
  model: HostModel;
  /** For the user. */
  notice?: string;
}

interface Course {
  task: Pick<TaskState, 'id' | 'tier'>;
  demand: Demand;
  failures: number;
  gear?: Gear;
  /** The slow gear has another model than the one in use. */
  canRise?: boolean;
}

function choose(setting: Setting, task: TaskState, { demand, failures, gear }: Course): GearChoice {
  const settings = setting.policy.models.routing.choice;
  const question = { tier: task.tier, tierGear: cellOf(setting, task).gear, demand, taskGear: gear };
  const choice = chooseGear({ ...question, failedFastAttempts: failures }, settings);
  // A task may have only one repair, so one failed round is enough.
  const failed = Object.entries(task.gates).find(([, { verdict }]) => verdict === 'needs_revision')?.[0];
  return failed && choice.gear === 'fast'
    ? { ...choice, gear: 'slow', rule: 'failed-fast', reason: `the ${failed} did not pass` }
    : choice;
}

/**
 * The gear of one session's lead, by the router's rules. Within a task it only rises. It falls when a task begins, if
 * that pays. Nothing is saved, so the user's default model stays as it is.
 */
export class LeadGear {
  /** The model that the host would have used with no change of gear. */
  usual?: HostModel;
  private offered?: HostModel;
  private current?: HostModel;
  private course?: Course;
  private prompts: string[] = [];
  private lastRequestAt = 0;

  /** `picked` says that the user has chosen this session's model, which then stays. */
  constructor(public picked = false) {}

  notePrompt(text: string): void {
    this.prompts.push(text);
  }

  /** A request has failed, and is `final` if the host will not try it again. Returns whether a higher gear is left. */
  noteFailure(final: boolean): boolean {
    if (this.picked || !this.course?.canRise) return false;
    this.course.failures += final ? Number.POSITIVE_INFINITY : 1;
    return true;
  }

  /** Some hosts offer the same model each time, and some the last one used. Any other is the user's pick. */
  private isPick(
    { offered, configured = offered, leftOver, echo }: NextRequest,
    models: Record<Gear, HostModel>,
  ): boolean {
    const expected = this.current
      ? [this.current, this.offered ?? offered, echo ?? this.current]
      : [configured, ...(leftOver ? Object.values(models) : [])];
    return !expected.map(modelName).includes(modelName(offered));
  }

  private courseOf({ policy }: Setting, { id, tier }: TaskState): Course {
    // A task that a person has lowered starts afresh.
    const known = this.course?.task.id === id && this.course.task.tier <= tier ? this.course : undefined;
    const course = { demand: NO_DEMAND, failures: 0, ...known, task: { id, tier } };
    for (const text of this.prompts.splice(0))
      course.demand = combineDemands(course.demand, demandReader(policy.grading, policy.models.routing.choice)(text));
    return course;
  }

  private paysToGoDown(fast: HostModel, from: HostModel, contextTokens: number, { policy, now }: Setting): boolean {
    if (contextTokens > (fast.contextWindow || Number.POSITIVE_INFINITY) * FULLEST_WINDOW) return false;
    const change = { models: { fast: fast.id, slow: from.id }, contextTokens, idleMs: now - this.lastRequestAt };
    return switchPays({ from: 'slow', to: 'fast', ...change, at: now }, policy.models.prices);
  }

  /** The model for the lead's next request. */
  async next(session: Session, request: NextRequest): Promise<Shift> {
    const { offered, available, contextTokens } = request;
    const task = readSession(session.workspace.localDir, session)?.task;
    if (this.picked || session.watch || session.member || !task || isGatewayModel(offered)) return { model: offered };
    const setting = await loadSetting(session.workspace);
    this.usual ??= request.configured ?? offered;
    const choices = { usual: this.usual, available };
    const models = recordOf(GEARS, (gear) =>
      modelOfGear(setting.policy.models, session.host, gear, choices, setting.now),
    );
    this.picked = this.isPick(request, models);
    if (this.picked)
      return { model: offered, notice: `Tiergate: you picked ${offered.id}, so this session stays on it.` };
    const current = this.current ?? offered;
    const course = this.courseOf(setting, task);
    const { gear, reason, rule } = choose(setting, task, course);
    const wanted = models[gear];
    const changes =
      gear !== course.gear &&
      modelName(wanted) !== modelName(current) &&
      (gear === 'slow' || this.paysToGoDown(wanted, current, contextTokens, setting));
    this.lastRequestAt = setting.now;
    this.offered = offered;
    this.current = changes ? wanted : current;
    this.course = { ...course, gear, canRise: modelName(models.slow) !== modelName(this.current) };
    if (!changes) return { model: current };
    const failed = rule === 'failed-fast' && course.failures > 0;
    const why = gear === 'fast' ? '' : `, as ${failed ? 'the fast model failed' : reason}`;
    return { model: wanted, notice: `Tiergate: switched to ${wanted.id}, the ${gear} gear${why}.` };
  }
}

/** The gears that the guard gave to members that are about to start, each known by the prompt that it will get. */
export class MemberGears {
  private readonly byPrompt = new Map<string, Gear>();
  private readonly byMember = new Map<string, Gear>();

  expect(prompt: string | undefined, gear: Gear | undefined): void {
    if (prompt && gear) this.byPrompt.set(prompt.trim(), gear);
  }

  notePrompt(member: string, text: string): void {
    const gear = this.byPrompt.get(text.trim());
    if (gear) this.byMember.set(member, gear);
    this.byPrompt.delete(text.trim());
  }

  async modelFor(session: Session, offered: HostModel, available: readonly HostModel[]): Promise<HostModel> {
    const gear = session.member && this.byMember.get(session.member.id);
    if (!gear) return offered;
    const { policy, now } = await loadSetting(session.workspace);
    return modelOfGear(policy.models, session.host, gear, { usual: offered, available }, now);
  }
}
