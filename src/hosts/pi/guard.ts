import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import type { GuardDecision, GuardEvent } from '../../guard/events.js';
import { askPerson, submitAsking } from '../../guard/session/ask.js';
import { joinedSession, MEMBER_VARIABLE, memberEnv } from '../../guard/session/membership.js';
import type { Session, Submitted } from '../../guard/session/session.js';
import { findWorkspace } from '../../storage/workspace.js';
import { transcriptMeter } from '../../transcripts/meter.js';
import { requireReadable } from '../hooks/tools.js';
import { RUN_EXIT, UnattendedRun } from '../plugins/unattended.js';
import { hostFiles } from '../registry.js';
import { Checkpoints } from './checkpoint.js';
import { freezeRequirements, reviewCall } from './gates.js';
import { PiGear } from './gear.js';
import { transcripts } from './transcript.js';

const MOST_DENIALS_IN_A_ROW = 3;

/** A session's file is named for its time and its id. */
function sessionIdIn(file: string | undefined): string | undefined {
  return /_([^_]+)\.jsonl$/.exec(file ?? '')?.[1];
}

export class PiGuard {
  readonly checkpoints: Checkpoints;
  readonly gear: PiGear;
  private readonly unattended = new UnattendedRun();
  private denials = 0;
  /** Pi replaces a notice with one that follows it at once, so the gear's repeats the tier's. */
  private tierNotice: string | undefined;
  /** Rules that changed in the middle of a run. The agent gets them with its next tool result. */
  private news: string | undefined;

  constructor(
    pi: ExtensionAPI,
    private readonly watch?: boolean,
  ) {
    this.checkpoints = new Checkpoints(pi);
    this.gear = new PiGear(pi);
  }

  session(ctx: ExtensionContext): Session {
    const transcript = ctx.sessionManager.getSessionFile();
    const own: Session = {
      workspace: findWorkspace({ cwd: ctx.cwd }),
      host: 'pi',
      hostFiles: hostFiles(),
      session: ctx.sessionManager.getSessionId(),
      transcript,
      meter: transcript ? transcriptMeter(transcript, async () => transcripts) : undefined,
      cwd: ctx.cwd,
      canAsk: ctx.hasUI,
      watch: this.watch,
      gatesRunBy: 'adapter',
      howToRun: (gate) =>
        gate === 'requirements'
          ? 'Tiergate has the requirements frozen itself, before your first change.'
          : `Tiergate runs the ${gate} itself when you finish.`,
    };
    return joinedSession(own, process.env);
  }

  private show({ hasUI, ui }: ExtensionContext, text: string | undefined): void {
    if (text && hasUI) ui.notify(text);
    else if (text) this.unattended.tell(text);
  }

  async put(ctx: ExtensionContext, event: GuardEvent): Promise<Submitted> {
    // Once `pi -p` has printed its answer the context is gone, so it is read before the first wait.
    const { hasUI, ui } = ctx;
    const session = this.session(ctx);
    const ruling = await submitAsking(session, event, ({ setting, task, objection }) =>
      askPerson(ui, setting, task, objection?.code),
    );
    const leftOpen = event.kind === 'finish' && (ruling.task?.outcome !== 'done' || ruling.task.debt);
    if (!hasUI) this.unattended.note(session, ruling);
    else if (ruling.notice) ui.notify(ruling.notice, leftOpen ? 'warning' : 'info');
    if (hasUI && ruling.task && !this.watch) ui.setStatus('tiergate', ruling.task.tier);
    return ruling;
  }

  async start(ctx: ExtensionContext): Promise<void> {
    const gears = ctx.hasUI && !this.watch && (await this.gear.describe(this.session(ctx), ctx));
    ctx.ui.setStatus('tiergate', gears ? `Tiergate: ${gears}` : 'Tiergate');
    const continued = ctx.sessionManager.getEntries().some(({ type }) => type === 'message');
    const parent = sessionIdIn(ctx.sessionManager.getHeader()?.parentSession);
    if (continued) await this.put(ctx, { kind: 'recap', continued, parent });
  }

  /** Pi would only log a throw here, and send the prompt on. */
  async admits(ctx: ExtensionContext, text: string, source: string): Promise<boolean> {
    try {
      // What is typed while the agent works steers the present task.
      const from = source === 'extension' || !ctx.isIdle() ? 'schedule' : 'person';
      const { notice } = await this.put(ctx, {
        kind: 'prompt',
        text,
        from,
        typed: source === 'interactive' && ctx.hasUI,
      });
      this.tierNotice = ctx.hasUI ? notice : undefined;
      this.denials = 0;
      this.gear.lead.notePrompt(text);
      this.checkpoints.noteWork();
      return true;
    } catch (error) {
      this.show(ctx, `Tiergate: the guard could not run: ${(error as Error).message}`);
      if (!ctx.hasUI) this.unattended.exitWith(RUN_EXIT.couldNotRun);
      return false;
    }
  }

  /** Changes the lead's gear if the task calls for it, and returns whether it did. */
  async shift(ctx: ExtensionContext): Promise<boolean> {
    const notice = await this.gear.shift(this.session(ctx), ctx);
    this.checkpoints.brief.usualModel = this.gear.lead.usual;
    this.show(ctx, notice && [this.tierNotice, notice].filter(Boolean).join('\n'));
    this.tierNotice = undefined;
    return notice !== undefined;
  }

  /** The ruling on a tool call, once an action has had the review that it waits for. */
  private async putReviewed(ctx: ExtensionContext, event: GuardEvent): Promise<Submitted> {
    const first = await this.put(ctx, event);
    const { task, setting, awaitsReviewOf: call } = first;
    const session = this.session(ctx);
    if (!call || !task || session.member) return first;
    const reason = await reviewCall(session, { ...setting, task }, call, this.checkpoints.brief, ctx).catch(
      (error: Error) => `Tiergate: this call needs a review, which could not run: ${error.message}\nTell the user.`,
    );
    const second = await this.put(ctx, event);
    return second.awaitsReviewOf ? { ...second, objection: { answer: 'deny', reason } } : second;
  }

  /** The ruling on a tool call, once the requirements have had the round that it waits for. */
  private async rule(ctx: ExtensionContext, event: GuardEvent): Promise<GuardDecision> {
    const first = await this.putReviewed(ctx, event);
    const { task, setting } = first;
    if (!first.awaitsRequirements || !task) return first;
    const told = await freezeRequirements(this.session(ctx), { ...setting, task }, this.checkpoints.brief, ctx).catch(
      (error: Error) =>
        `Tiergate: nothing may change, as the requirements gate could not run: ${error.message}\nTell the user.`,
    );
    const second = await this.put(ctx, event);
    if (second.awaitsRequirements) return { objection: { answer: 'deny', reason: told } };
    return { ...second, briefing: [first.briefing, told].filter(Boolean).join('\n') };
  }

  /** The reason to block a tool call, if there is one. A throw blocks it too. */
  async objection(ctx: ExtensionContext, event: GuardEvent): Promise<string | undefined> {
    if (!this.watch) requireReadable(event);
    const { objection, briefing } = await this.rule(ctx, event);
    this.news = briefing ?? this.news;
    this.denials = objection ? this.denials + 1 : 0;
    if (this.denials >= MOST_DENIALS_IN_A_ROW) ctx.abort();
    if (!objection) this.checkpoints.noteWork();
    // The agents that another extension starts inherit this, and so count towards the same task.
    if (event.kind === 'spawn' && !this.session(ctx).member) Object.assign(process.env, memberEnv(this.session(ctx)));
    return objection?.reason;
  }

  takeNews(): string | undefined {
    const { news } = this;
    this.news = undefined;
    return news;
  }

  async finish(ctx: ExtensionContext, lastMessage: string): Promise<void> {
    this.checkpoints.noteEnd();
    if (!this.session(ctx).member) delete process.env[MEMBER_VARIABLE];
    await this.put(ctx, { kind: 'finish', lastMessage, final: true });
  }
}
