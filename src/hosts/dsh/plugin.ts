import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Context } from '@deepseek-ai/cordis';
import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools';
import { aside } from '../../aside.js';
import { parseReport } from '../../gates/report.js';
import type { Decision, GuardEvent, TeamEvent } from '../../guard/events.js';
import { type Asker, submitAsking } from '../../guard/session/ask.js';
import { loadSetting, type Session, submit } from '../../guard/session/session.js';
import { gateOfTask } from '../../guard/wording.js';
import { contentText, type Fields, fieldsOf, textOf } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import { findWorkspace } from '../../storage/workspace.js';
import { TIERS } from '../../tiers.js';
import { hostFiles } from '../registry.js';
import { eventOfCall, reportOfUpdate, SUBAGENT_TOOLS } from './calls.js';
import { profileName, selectedDomains } from './profiles.js';
import { isAtWork, teamTasks } from './team-record.js';

type Agent = NonNullable<ToolExecution['agent']>;
type Message = Parameters<Agent['steer']>[0];

export const name = 'tiergate';
export const inject = ['tools'];

export interface Config {
  watch?: boolean;
  /** The `stateDir` of AgentTeams. */
  stateDir?: string;
  /** The domains whose profiles are installed. Default: those that the policy selects. */
  domains?: string[];
}

/** DSH shows the user `summary`, and gives the model the text. */
function message(text: string, notice = text): Message {
  const source = { kind: 'tiergate', form: 'notice', summary: notice.slice(0, 120) };
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text: aside(text) }],
    source,
  } as unknown as Message;
}

function lastMessageOf({ session }: Agent): string {
  const event = session.events.findLast((each) => each.type === 'assistant/message');
  return contentText(event?.data.message.content.filter(({ type }) => type === 'text'));
}

function profilesOf(policy: Policy, { domains = selectedDomains(policy) }: Config): TeamEvent['offered'] {
  const usual = policy.levels.defaultDomain;
  return TIERS.flatMap((tier) =>
    (tier < 'T2' ? [usual] : domains).map((domain) => ({ name: profileName(domain, tier), domain, tier })),
  );
}

class DshGuard {
  /** The lead's session of each member that has been seen, so that members of members find it too. */
  private readonly leads = new Map<string, string>();
  private readonly working = new Set<string>();

  constructor(
    private readonly ctx: Context,
    private readonly config: Config,
  ) {}

  private session(agent: Agent | undefined): Session {
    const { id = 'no-agent', cwd = process.cwd(), origin, parentSession } = agent?.session.header ?? {};
    const lead = origin === 'subagent' && parentSession ? (this.leads.get(parentSession) ?? parentSession) : undefined;
    if (lead) this.leads.set(id, lead);
    return {
      workspace: findWorkspace({ cwd }),
      host: 'dsh',
      hostFiles: hostFiles(),
      session: lead ?? id,
      member: lead ? { id } : undefined,
      cwd,
      // DSH answers a member's question with a refusal of its own, so only the lead asks.
      canAsk: agent !== undefined && !lead && this.ctx.get('approval') !== undefined,
      watch: this.config.watch,
      howToRun: (gate, member) =>
        `For the ${gate}, give "${member.name}" a team task of kind "${gate}", or start a subagent described as "${gate}".`,
    };
  }

  private tasksOf({ cwd = '', session }: Session): Fields[] {
    return teamTasks(resolve(cwd, this.config.stateDir ?? '.agent-teams'), session);
  }

  private asker({ agent, name: toolName, callId, signal }: ToolExecution): Asker {
    return async (_ruling, reason) => {
      const outcome = agent && (await this.ctx.get('approval')?.request({ agent, toolName, callId, reason, signal }));
      return outcome === 'allowed-once'
        ? { choice: 'confirm' }
        : outcome === 'rejected'
          ? { choice: 'refuse' }
          : undefined;
    };
  }

  async beforeCall(exec: ToolExecution): Promise<Decision> {
    const session = this.session(exec.agent);
    const offered =
      exec.name === 'agent_teams_create' ? profilesOf((await loadSetting(session.workspace)).policy, this.config) : [];
    const args = fieldsOf(exec.arguments);
    const event = eventOfCall(exec.name, exec.callId, args, offered);
    const cwd = resolve(session.cwd ?? '', textOf(args.workdir) ?? '');
    const decision: Decision = event ? await submitAsking({ ...session, cwd }, event, this.asker(exec)) : {};
    if (decision.briefing) exec.agent?.inject(message(decision.briefing, decision.notice));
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
    if (!exec.name.startsWith('agent_teams_') && !SUBAGENT_TOOLS.includes(exec.name)) return;
    const session = this.session(exec.agent);
    const event = this.eventOfResult(exec, result, session);
    if (event) await submit(session, event);
  }

  async beforeStep(agent: Agent, messages: readonly Message[]): Promise<Message[]> {
    const session = this.session(agent);
    const typed = messages.filter(({ source }) => source.kind === 'user').map(({ content }) => contentText(content));
    if (typed.length === 0) return [];
    const { briefing, notice } = await submit(session, { kind: 'prompt', text: typed.join('\n'), from: 'person' });
    return briefing ? [message([notice, briefing].join('\n'), notice)] : [];
  }

  noteStatus(agent: Agent, status: Agent['status']): void {
    const { member } = this.session(agent);
    if (member) this.working[status === 'running' ? 'add' : 'delete'](member.id);
  }

  async beforeStop(agent: Agent): Promise<void> {
    const session = this.session(agent);
    const lastMessage = lastMessageOf(agent);
    const membersAtWork = (): boolean =>
      [...this.working].some((id) => this.leads.get(id) === session.session) || isAtWork(this.tasksOf(session));
    const event: GuardEvent = session.member
      ? { kind: 'report', by: session.member, report: parseReport(lastMessage) }
      : { kind: 'finish', lastMessage, membersAtWork: membersAtWork() };
    const { objection, notice } = await submit(session, event);
    if (objection) agent.steer(message(objection.reason));
    else if (notice) this.ctx.logger(name).warn(notice);
  }
}

export function apply(ctx: Context, config: Config | undefined): void {
  const guard = new DshGuard(ctx, config ?? {});
  // First in line, as a listener that allows a call ends the chain. With no objection, the others still decide.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const { objection } = await guard.beforeCall(exec);
      return objection ? { kind: 'deny', reason: objection.reason } : next();
    },
    { prepend: true },
  );
  ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      await guard.afterCall(exec, result);
      return next();
    },
    { prepend: true },
  );
  ctx.on('agent/pre-step', async ({ agent, messages }, next) => {
    const rules = await guard.beforeStep(agent, messages);
    const step = await next();
    return step.kind === 'enter' ? { ...step, messages: [...step.messages, ...rules] } : step;
  });
  ctx.on('agent/status', ({ agent, status }) => guard.noteStatus(agent, status));
  ctx.on('agent/turn-stopping', ({ agent }) => guard.beforeStop(agent));
}
