import { resolve } from 'node:path';
import type { Context } from '@deepseek-ai/cordis';
import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools';
import { parseReport } from '../../gates/report.js';
import type { GuardDecision, GuardEvent } from '../../guard/events.js';
import { type Asker, submitAsking } from '../../guard/session/ask.js';
import { awaitsCall, loadSetting, type Session, type Submitted } from '../../guard/session/session.js';
import { gateOfTask } from '../../guard/work-names.js';
import { contentText, type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { findWorkspace } from '../../storage/workspace.js';
import { requireReadable } from '../hooks/tools.js';
import { UnattendedRun } from '../plugins/unattended.js';
import { logUsage, withUsageLog } from '../plugins/usage-log.js';
import { hostFiles } from '../registry.js';
import { eventOfCall, reportOfUpdate, SUBAGENT_TOOLS } from './calls.js';
import { type CallConfig, DshGears } from './gear.js';
import { type DshAgent, lastMessageOf, type Message, message } from './message.js';
import { offeredProfiles } from './profiles.js';
import { isAtWork, teamTasks } from './team-record.js';
import { transcripts } from './transcript.js';

export interface Config {
  watch?: boolean;
  /** The `stateDir` of AgentTeams. */
  stateDir?: string;
  /** The domains whose profiles are installed. Default: those that the policy selects. */
  domains?: string[];
}

export class DshGuard {
  /** The lead's session of each member that has been seen, so that members of members find it too. */
  private readonly leads = new Map<string, string>();
  private readonly working = new Set<string>();
  private readonly met = new WeakSet<DshAgent>();
  /** A change of gear that the user has yet to be told of. A message sent at once would force one more step. */
  private readonly untold = new WeakMap<DshAgent, string>();
  private readonly gears: DshGears;
  private readonly run = new UnattendedRun();

  constructor(
    private readonly ctx: Context,
    private readonly config: Config,
  ) {
    this.gears = new DshGears(ctx);
  }

  private get headless(): boolean {
    return [...this.ctx.registry.values()].some(({ name }) => name === 'headless-runner');
  }

  /** DSH itself refuses a member's question, and every question under its policy "never". */
  private canAsk({ session }: DshAgent): boolean {
    const approval = this.ctx.get('approval');
    if (!approval || session.header.origin === 'subagent' || this.headless) return false;
    return (approval.overrideOf(session) ?? approval.config.policy) !== 'never';
  }

  private session(agent: DshAgent | undefined, header = agent?.session.header): Session {
    const { id = 'no-agent', cwd = process.cwd(), origin, parentSession } = header ?? {};
    const lead = origin === 'subagent' && parentSession ? (this.leads.get(parentSession) ?? parentSession) : undefined;
    if (lead) this.leads.set(id, lead);
    const session: Session = {
      workspace: findWorkspace({ cwd }),
      host: 'dsh',
      hostFiles: hostFiles(),
      session: lead ?? id,
      member: lead ? { id } : undefined,
      cwd,
      canAsk: agent !== undefined && this.canAsk(agent),
      watch: this.config.watch,
      howToRun: (gate, member) =>
        `For the ${gate}, give "${member.name}" a team task of kind "${gate}", or start a subagent described as "${gate}".`,
    };
    return withUsageLog(session, transcripts);
  }

  noteEvent({ header }: DshAgent['session'], event: DshAgent['session']['events'][number]): void {
    if (event.type !== 'assistant/message') return;
    const { type, seq, time, data } = event;
    const { id, source } = data.message;
    logUsage(this.session(undefined, header), {
      type,
      seq,
      time,
      data: { message: { id, source: { model: source.model } }, usage: data.usage },
    });
  }

  private async put(session: Session, event: GuardEvent, ask: Asker = async () => undefined): Promise<Submitted> {
    const ruling = await submitAsking(session, event, ask);
    if (this.headless) this.run.note(session, ruling);
    return ruling;
  }

  private tasksOf({ cwd = '', session }: Session): Fields[] {
    return teamTasks(resolve(cwd, this.config.stateDir ?? '.agent-teams'), session);
  }

  private asker({ agent, name: toolName, callId, signal }: ToolExecution): Asker {
    return async (_ruling, reason) => {
      const outcome = agent && (await this.ctx.get('approval')?.request({ agent, toolName, callId, reason, signal }));
      if (outcome === 'allowed-once') return { choice: 'confirm' };
      return outcome === 'rejected' ? { choice: 'refuse' } : undefined;
    };
  }

  async beforeCall(exec: ToolExecution): Promise<GuardDecision> {
    const session = this.session(exec.agent);
    const offered =
      exec.name === 'agent_teams_create'
        ? offeredProfiles((await loadSetting(session.workspace)).policy, this.config.domains)
        : [];
    const args = fieldsOf(exec.arguments);
    const event = eventOfCall(exec.name, exec.callId, args, offered);
    if (!session.watch) requireReadable(event);
    const cwd = resolve(session.cwd ?? '', textOf(args.workdir) ?? '');
    const decision: GuardDecision = event ? await this.put({ ...session, cwd }, event, this.asker(exec)) : {};
    const news = decision.briefing ?? (decision.objection ? undefined : decision.notice);
    if (news) exec.agent?.inject(message(news, decision.notice));
    this.gears.members.expect(textOf(args.prompt), decision.gear);
    return decision;
  }

  private eventOfResult(exec: ToolExecution, result: ToolExecutionResult, session: Session): GuardEvent | undefined {
    if (result.isError) return { kind: 'ran', call: exec.callId, failed: true };
    if (SUBAGENT_TOOLS.includes(exec.name)) {
      return { kind: 'ran', call: exec.callId, started: textOf(fieldsOf(result.value).subagentId) };
    }
    const args = fieldsOf(exec.arguments);
    const ends = exec.name === 'agent_teams_update_task' && (args.status === 'completed' || args.status === 'failed');
    const gate = ends && gateOfTask(this.tasksOf(session).find(({ id }) => id === args.task_id) ?? {});
    // The captain's verdict on its own team's work is not independent.
    return gate && session.member
      ? { kind: 'report', by: session.member, gate, report: reportOfUpdate(args) }
      : undefined;
  }

  async afterCall(exec: ToolExecution, result: ToolExecutionResult): Promise<void> {
    const session = this.session(exec.agent);
    const event = this.eventOfResult(exec, result, session);
    if (event && (event.kind !== 'ran' || awaitsCall(session, event))) await this.put(session, event);
  }

  private async rulesFor(agent: DshAgent, text: string): Promise<Message[]> {
    const session = this.session(agent);
    if (session.member) {
      this.gears.members.notePrompt(session.member.id, text);
      return [];
    }
    if (!this.met.has(agent) && lastMessageOf(agent))
      await this.put(session, { kind: 'recap', continued: true, parent: agent.session.header.parentSession });
    this.met.add(agent);
    this.gears.of(agent).notePrompt(text);
    const { briefing, notice } = await this.put(session, {
      kind: 'prompt',
      text,
      from: 'person',
      typed: !this.headless,
    });
    return briefing || notice ? [message([notice, briefing].filter(Boolean).join('\n'), notice)] : [];
  }

  async beforeStep(agent: DshAgent, messages: readonly Message[]): Promise<Message[]> {
    const typed = messages.filter(({ source }) => source.kind === 'user').map(({ content }) => contentText(content));
    const untold = this.untold.get(agent);
    this.untold.delete(agent);
    return [
      ...(untold ? [message(untold)] : []),
      ...(typed.length > 0 ? await this.rulesFor(agent, typed.join('\n')) : []),
    ];
  }

  async beforeRequest(agent: DshAgent, offered: CallConfig): Promise<CallConfig> {
    const { config, notice } = await this.gears.route(agent, this.session(agent), offered);
    if (notice && this.headless) this.run.tell(notice);
    else if (notice) this.untold.set(agent, notice);
    return config;
  }

  /** Returns whether a request that DSH has given up on is worth one more try, in the slow gear. */
  afterFailure(agent: DshAgent, final: boolean): boolean {
    return this.gears.of(agent).noteFailure(final);
  }

  noteStatus(agent: DshAgent, status: DshAgent['status']): void {
    const { member } = this.session(agent);
    if (member) this.working[status === 'running' ? 'add' : 'delete'](member.id);
  }

  async beforeStop(agent: DshAgent): Promise<void> {
    const session = this.session(agent);
    const lastMessage = lastMessageOf(agent);
    const membersAtWork = (): boolean =>
      [...this.working].some((id) => this.leads.get(id) === session.session) || isAtWork(this.tasksOf(session));
    // Headless, DSH exits as soon as the lead stops, so members that are still at work will never report.
    const event: GuardEvent = session.member
      ? { kind: 'report', by: session.member, report: parseReport(lastMessage) }
      : { kind: 'finish', lastMessage, membersAtWork: !this.headless && membersAtWork() };
    const { objection, notice } = await this.put(session, event);
    if (objection) agent.steer(message(objection.reason));
    else if (notice && !this.headless) this.ctx.logger('tiergate').warn(notice);
  }
}
