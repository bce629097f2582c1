import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { aside } from '../../aside.js';
import { waitsForPerson } from '../../guard/approvals.js';
import type { Decision, GuardEvent } from '../../guard/events.js';
import { askPerson, submitAsking } from '../../guard/session/ask.js';
import { joinedSession, MEMBER_VARIABLE, memberEnv } from '../../guard/session/membership.js';
import { type Session, type Submitted, submit } from '../../guard/session/session.js';
import { contentText } from '../../json-fields.js';
import { findWorkspace } from '../../storage/workspace.js';
import { hostFiles } from '../registry.js';
import { Checkpoints } from './checkpoint.js';
import { freezeRequirements } from './gates.js';
import { eventOfCall, reportsOfSubagents } from './tools.js';

const EXIT = { unreviewed: 1, couldNotRun: 2, needsPerson: 3 };
const MOST_DENIALS_IN_A_ROW = 3;

/** Pi overwrites `process.exitCode` after an aborted run, so the code is set last of all. */
function exitWith(code: number): void {
  process.once('exit', () => {
    process.exitCode = code;
  });
}

function show(ctx: ExtensionContext, text: string): void {
  if (ctx.hasUI) ctx.ui.notify(text);
  else process.stderr.write(`${text}\n`);
}

class PiGuard {
  private readonly checkpoints: Checkpoints;
  private denials = 0;
  private ending: Promise<void> | undefined;
  /** Rules that changed in the middle of a run. The agent gets them with its next tool result. */
  private news: string | undefined;

  constructor(
    pi: ExtensionAPI,
    private readonly watch: boolean,
  ) {
    this.checkpoints = new Checkpoints(pi);
  }

  private session(ctx: ExtensionContext): Session {
    const own: Session = {
      workspace: findWorkspace({ cwd: ctx.cwd }),
      host: 'pi',
      hostFiles: hostFiles(),
      session: ctx.sessionManager.getSessionId(),
      transcript: ctx.sessionManager.getSessionFile(),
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

  private async ask(ctx: ExtensionContext, event: GuardEvent): Promise<Submitted> {
    const session = this.session(ctx);
    const ruling = await submitAsking(session, event, ({ setting, task, objection }) =>
      askPerson(ctx.ui, setting, task, objection?.code),
    );
    if (ruling.notice) show(ctx, ruling.notice);
    if (ruling.task && !this.watch) ctx.ui.setStatus('tiergate', ruling.task.tier);
    if (ruling.objection && ruling.task && waitsForPerson(ruling.task) && !ctx.hasUI) exitWith(EXIT.needsPerson);
    return ruling;
  }

  /** Pi would only log a throw here, and send the prompt on. */
  async admits(ctx: ExtensionContext, text: string, source: string): Promise<boolean> {
    try {
      // What is typed while the agent works steers the present task.
      const from = source === 'extension' || !ctx.isIdle() ? 'schedule' : 'person';
      await this.ask(ctx, { kind: 'prompt', text, from });
      const { objection } = await this.ask(ctx, { kind: 'begin' });
      if (objection && ctx.hasUI) show(ctx, 'Tiergate: the task was not confirmed, so the prompt was not sent.');
      this.checkpoints.noteWork();
      return !objection;
    } catch (error) {
      show(ctx, `Tiergate: the guard could not run: ${(error as Error).message}`);
      if (!ctx.hasUI) exitWith(EXIT.couldNotRun);
      return false;
    }
  }

  /** The ruling on a tool call, once the requirements have had the round that it waits for. */
  private async rule(ctx: ExtensionContext, event: GuardEvent): Promise<Decision> {
    const first = await this.ask(ctx, event);
    const { task, setting } = first;
    if (!first.awaitsRequirements || !task) return first;
    const told = await freezeRequirements(this.session(ctx), { ...setting, task }, this.checkpoints.brief, ctx).catch(
      (error: Error) =>
        `Tiergate: nothing may change, as the requirements gate could not run: ${error.message}\nTell the user.`,
    );
    const second = await this.ask(ctx, event);
    if (second.awaitsRequirements) return { objection: { answer: 'deny', reason: told } };
    return { ...second, briefing: [first.briefing, told].filter(Boolean).join('\n') };
  }

  /** The reason to block a tool call, if there is one. A throw blocks it too. */
  async objection(ctx: ExtensionContext, event: GuardEvent): Promise<string | undefined> {
    const { objection, briefing } = await this.rule(ctx, event);
    this.news = briefing ?? this.news;
    this.denials = objection ? this.denials + 1 : 0;
    if (this.denials >= MOST_DENIALS_IN_A_ROW) ctx.abort();
    if (!objection) this.checkpoints.noteWork();
    // The agents that another extension starts inherit this, and so count towards the same task.
    if (event.kind === 'spawn' && !this.session(ctx).member) Object.assign(process.env, memberEnv(this.session(ctx)));
    return objection?.reason;
  }

  private async finish(ctx: ExtensionContext, lastMessage: string): Promise<void> {
    // After `pi -p` has printed its answer the context is gone, so it is read before the first wait.
    const { hasUI, ui } = ctx;
    const { notice, task } = await submit(this.session(ctx), { kind: 'finish', lastMessage, final: true });
    if (!notice) return;
    if (hasUI) return ui.notify(notice, 'warning');
    process.stderr.write(`${notice}\n`);
    if (!task?.held) exitWith(EXIT.unreviewed);
  }

  listen(pi: ExtensionAPI): void {
    pi.on('input', async ({ text, source }, ctx) => ({
      action: (await this.admits(ctx, text, source)) ? 'continue' : 'handled',
    }));
    pi.on('before_agent_start', async (_event, ctx) => {
      this.denials = 0;
      const { briefing } = await submit(this.session(ctx), { kind: 'recap' });
      // A message of its own, as a system prompt that changed with each tier would empty the provider's cache.
      return briefing
        ? { message: { customType: 'tiergate-rules', content: aside(briefing), display: false } }
        : undefined;
    });
    pi.on('tool_call', async ({ toolName, toolCallId, input }, ctx) => {
      const event = eventOfCall(toolName, toolCallId, { ...input });
      const reason = event && (await this.objection(ctx, event));
      return reason ? { block: true, reason } : undefined;
    });
    pi.on('tool_result', async ({ toolName, toolCallId, details, content }, ctx) => {
      if (toolName === 'subagent')
        for (const report of reportsOfSubagents(toolCallId, details)) await this.ask(ctx, report);
      const text = this.news;
      this.news = undefined;
      return text ? { content: [...content, { type: 'text', text }] } : undefined;
    });
    pi.on('context', async ({ messages }, ctx) => {
      const session = this.session(ctx);
      return session.member || this.watch
        ? undefined
        : { messages: await this.checkpoints.fill(session, messages, ctx) };
    });
    pi.on('agent_end', ({ messages }, ctx) => {
      this.checkpoints.noteEnd();
      if (!this.session(ctx).member) delete process.env[MEMBER_VARIABLE];
      this.ending = this.finish(
        ctx,
        contentText(messages.findLast((message) => message.role === 'assistant')?.content),
      );
      return this.ending;
    });
    pi.on('session_shutdown', () => this.ending);
  }
}

/** The extension that only records what it would have done. */
export function watching(pi: ExtensionAPI): void {
  new PiGuard(pi, true).listen(pi);
}

export default function enforcing(pi: ExtensionAPI): void {
  new PiGuard(pi, false).listen(pi);
}
