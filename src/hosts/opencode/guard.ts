import { resolve } from 'node:path';
import { aside } from '../../aside.js';
import { parseReport } from '../../gates/report.js';
import type { GuardEvent } from '../../guard/events.js';
import { joinedSession } from '../../guard/session/membership.js';
import { awaitsCall, preview, type Session, type Submitted, submit } from '../../guard/session/session.js';
import { contentText, type Fields, textOf } from '../../json-fields.js';
import { findWorkspace } from '../../storage/workspace.js';
import { howToStartGate } from '../agents.js';
import { requireReadable } from '../hooks/tools.js';
import { GO_ON } from '../plugins/gears.js';
import { UnattendedRun } from '../plugins/unattended.js';
import { logUsage, withUsageLog } from '../plugins/usage-log.js';
import { hostFiles } from '../registry.js';
import type { CallRef, Part, PluginInput, StoredMessage, ToolResult, UserMessage } from './api.js';
import { eventOfCall, unquoted } from './calls.js';
import { Conversation, isOwnPart, lastGuardedIn, partAfter } from './conversation.js';
import { Models } from './models.js';
import { Toasts } from './toasts.js';
import { transcripts } from './transcript.js';

const CHECKPOINT = 'Tiergate: a gate is owed.';
/** Errors that another model would not mend. */
const NOT_THE_MODELS_FAULT = ['MessageAbortedError', 'ContextOverflowError'];

export class OpenCodeGuard {
  readonly models: Models;
  private readonly toasts: Toasts;
  private readonly conversations = new Map<string, Conversation>();
  private readonly unattended = process.argv.includes('run') ? new UnattendedRun() : undefined;

  constructor(
    private readonly host: PluginInput,
    private readonly watch?: boolean,
  ) {
    this.models = new Models(host.client);
    this.toasts = new Toasts(host.client);
  }

  async conversation(id: string): Promise<Conversation> {
    const known = this.conversations.get(id);
    if (known) return known;
    const { client, directory: cwd } = this.host;
    const { parentID, agent: role } = (await client.session.get({ path: { id }, throwOnError: true })).data;
    const own = { workspace: findWorkspace({ cwd }), host: 'opencode', session: id, cwd, watch: this.watch };
    const session: Session = parentID
      ? { ...(await this.conversation(parentID)).session, member: { id, role } }
      : joinedSession(
          withUsageLog({ ...own, hostFiles: hostFiles(), howToRun: howToStartGate }, transcripts),
          process.env,
        );
    const conversation = this.conversations.get(id) ?? new Conversation(client, id, session);
    this.conversations.set(id, conversation);
    return conversation;
  }

  afterResponse({ session }: Conversation, { id, role, modelID, tokens, cost, time }: StoredMessage['info']): void {
    const info = { id: session.session, directory: session.cwd };
    logUsage(session, { info, messages: [{ info: { id, role, modelID, tokens, cost, time } }] });
  }

  async tell(message: string | undefined): Promise<void> {
    if (message && this.unattended) this.unattended.tell(message);
    else if (message) await this.toasts.show(message);
  }

  private async put(session: Session, event: GuardEvent): Promise<Submitted> {
    const ruling = await submit(session, event);
    if (this.unattended) this.unattended.note(session, ruling);
    else await this.tell(ruling.notice);
    return ruling;
  }

  async onPrompt(chat: Conversation, message: UserMessage, parts: Part[]): Promise<void> {
    if (parts.some(isOwnPart)) return;
    chat.said = undefined;
    const given = contentText(parts.filter(({ synthetic, ignored }) => !synthetic && !ignored));
    if (chat.session.member) {
      this.models.members.notePrompt(chat.id, given);
      message.model = await this.models.ofMember(chat, message.model);
      return;
    }
    const query = chat.prompt && { limit: 4 };
    const history = (await this.host.client.session.messages({ path: { id: chat.id }, query, throwOnError: true }))
      .data;
    if (!chat.prompt && history.length > 0)
      await this.put(chat.session, { kind: 'recap', continued: true, parent: lastGuardedIn(history) });
    const text = this.unattended ? unquoted(given) : given;
    const from = text ? 'person' : 'machine';
    const { briefing } = await this.put(chat.session, {
      kind: 'prompt',
      text,
      from,
      typed: !this.unattended,
      planning: message.agent === 'plan',
    });
    const last = parts.at(-1);
    if (briefing && last) parts.push(partAfter(last, briefing));
    // The report of a member that ran in the background arrives as a prompt, with the last model used.
    if (text || !chat.prompt) chat.prompt = { ...message };
    chat.gear.notePrompt(text);
    await this.tell(await this.models.shift(chat, history));
    message.model = chat.model ?? message.model;
    chat.firstModel ??= message.model;
  }

  /** Changes the lead's gear in the middle of a turn, if the task now calls for it. */
  private async shift(chat: Conversation): Promise<void> {
    const notice = await this.models.shift(chat);
    if (notice) await Promise.all([this.tell(notice), chat.add(notice)]);
  }

  /** A throw is how a plugin denies a call. */
  async beforeCall(chat: Conversation, { tool, callID }: CallRef, args: Fields): Promise<void> {
    const event = eventOfCall(tool, callID, args);
    if (!event) return;
    if (!chat.session.watch) requireReadable(event);
    const cwd = resolve(this.host.directory, textOf(args.workdir) ?? '');
    const { objection, briefing, gear } = await this.put({ ...chat.session, cwd }, event);
    chat.news = briefing ?? chat.news;
    await this.shift(chat);
    if (objection) throw new Error(objection.reason);
    this.models.members.expect(textOf(args.prompt), gear);
  }

  async afterCall(chat: Conversation, call: string, result: ToolResult | undefined): Promise<void> {
    const ran = { kind: 'ran', call, started: textOf(result?.metadata?.sessionId), failed: !result } as const;
    if (awaitsCall(chat.session, ran)) await this.put(chat.session, ran);
    await this.shift(chat);
    if (!chat.news || result?.output === undefined) return;
    result.output += `\n${aside(chat.news)}`;
    chat.news = undefined;
  }

  async afterCompaction(chat: Conversation): Promise<void> {
    chat.news = (await this.put(chat.session, { kind: 'recap' })).briefing;
  }

  private finishOf(lead: Conversation): GuardEvent & { kind: 'finish' } {
    const membersAtWork = [...this.conversations.values()].some(
      ({ session, working }) => working && session.member && session.session === lead.id,
    );
    return { kind: 'finish', lastMessage: lead.said, membersAtWork };
  }

  /**
   * OpenCode waits for no hook when a turn ends. It does wait for one when a text ends, but does not yet know whether
   * tool calls will follow. So if a finish would be held now, a checkpoint is added, which keeps the turn going.
   */
  async afterText(chat: Conversation, text: string): Promise<void> {
    chat.said = text;
    // A text that ends with a colon announces a tool call.
    if (!chat.prompt || /[:：]\s*$/.test(text)) return;
    if ((await preview(chat.session, this.finishOf(chat))).objection) await chat.add(CHECKPOINT);
  }

  /** A checkpoint that follows a reply with no tool call has held a real finish, and the model is told why. */
  async beforeRequest(chat: Conversation, messages: StoredMessage[]): Promise<void> {
    const last = messages.at(-1);
    const reply = messages.findLast(({ info }) => info.role === 'assistant');
    const isCheckpoint = last?.parts.some((part) => isOwnPart(part) && part.text === CHECKPOINT);
    if (last && isCheckpoint && !chat.held.has(last.info.id) && !reply?.parts.some(({ type }) => type === 'tool')) {
      const { objection } = await this.put(chat.session, this.finishOf(chat));
      chat.held.set(last.info.id, aside(objection?.reason ?? 'Tiergate: give the user your final answer.'));
    }
    for (const { info, parts } of messages) {
      const text = chat.held.get(info.id);
      if (text) Object.assign(parts.find(isOwnPart) ?? {}, { text, ignored: false });
    }
  }

  async onIdle(chat: Conversation): Promise<void> {
    const { working, error, said = '', session } = chat;
    if (!working) return;
    chat.working = false;
    if (session.member) {
      if (!error) await this.put(session, { kind: 'report', by: session.member, report: parseReport(said) });
      return;
    }
    const canRise = error && !NOT_THE_MODELS_FAULT.includes(error) && chat.gear.noteFailure(true);
    if (canRise && !this.unattended) {
      await this.tell(await this.models.shift(chat));
      // OpenCode says that it is idle before the failed turn has ended, and a prompt would only join that turn.
      await this.host.client.session.abort({ path: { id: chat.id }, throwOnError: true });
      await chat.add(aside(GO_ON), true);
      return;
    }
    // `opencode run` is already shutting down.
    if (canRise) await this.tell('Tiergate: the fast model failed. To stay on another, run again with --model.');
    await this.put(session, { ...this.finishOf(chat), final: true });
  }
}
