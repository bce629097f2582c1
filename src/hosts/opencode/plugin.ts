import { loadSetting } from '../../guard/session/session.js';
import { fieldsOf } from '../../json-fields.js';
import { findWorkspace } from '../../storage/workspace.js';
import { isInScope, type PluginSettings, takesCharge } from '../plugins/scope.js';
import { subagents } from './agents.js';
import type { BusEvent, Hooks, PluginInput } from './api.js';
import { type Conversation, isOwnPart } from './conversation.js';
import { OpenCodeGuard } from './guard.js';

type Reaction = (chat: Conversation) => unknown;

function reactionTo(guard: OpenCodeGuard, { type, properties }: BusEvent): Reaction | undefined {
  const { part, status, error, info } = properties;
  // A tool that fails fires no hook of its own.
  if (type === 'message.part.updated' && part?.state?.status === 'error')
    return (chat) => guard.afterCall(chat, String(part.callID), undefined);
  if (type === 'message.updated' && info?.time?.completed) return (chat) => guard.afterResponse(chat, info);
  if (type === 'session.status' && status?.type === 'busy')
    return (chat) => Object.assign(chat, { working: true, error: undefined });
  if (type === 'session.status' && status?.type === 'retry') return (chat) => chat.gear.noteFailure(false);
  if (type === 'session.error') return (chat) => Object.assign(chat, { error: error?.name });
  if (type === 'session.compacted') return (chat) => guard.afterCompaction(chat);
  if (type === 'session.idle') return (chat) => guard.onIdle(chat);
  return undefined;
}

/** The plugin. The file that `tiergate install opencode` writes calls it. */
export async function guard(host: PluginInput, settings: PluginSettings): Promise<Hooks> {
  if (!isInScope(settings, host.directory)) return {};
  const isInCharge = (): boolean => takesCharge(settings, host.client);
  if (!isInCharge()) return {};
  const guard = new OpenCodeGuard(host, settings.watch);
  const report = (error: Error): Promise<void> => guard.tell(`Tiergate: the guard could not run: ${error.message}`);

  // OpenCode does not wait for a plugin's answer to an event, so they are queued, and each hook waits for the queue.
  let events: Promise<unknown> = Promise.resolve();
  const inSession = async (id: string | undefined, react: Reaction): Promise<void> => {
    if (id && isInCharge()) await react(await guard.conversation(id));
  };
  const inTurn = (id: string | undefined, react: Reaction): Promise<void> => events.then(() => inSession(id, react));

  return {
    async config(config) {
      guard.models.configured = config.model;
      if (settings.watch) return;
      const { policy } = await loadSetting(findWorkspace({ cwd: host.directory }));
      config.agent = { ...subagents(policy), ...config.agent };
    },
    async event({ event }) {
      const react = reactionTo(guard, event);
      if (react) events = inTurn(event.properties.sessionID ?? event.properties.info?.sessionID, react).catch(report);
    },
    async dispose() {
      await events;
    },
    // The guard's own messages come from inside other hooks, and from the queue.
    'chat.message': async (_, { message, parts }) => {
      const run = parts.some(isOwnPart) ? inSession : inTurn;
      await run(message.sessionID, (chat) => guard.onPrompt(chat, message, parts));
    },
    'tool.execute.before': (call, { args }) =>
      inTurn(call.sessionID, (chat) => guard.beforeCall(chat, call, fieldsOf(args))),
    'tool.execute.after': ({ sessionID, callID }, result) =>
      inTurn(sessionID, (chat) => guard.afterCall(chat, callID, result ?? {})).catch(report),
    'experimental.text.complete': ({ sessionID }, { text }) =>
      inTurn(sessionID, (chat) => guard.afterText(chat, text)).catch(report),
    'experimental.chat.messages.transform': (_, { messages }) =>
      inTurn(messages.at(-1)?.info.sessionID, (chat) => guard.beforeRequest(chat, messages)).catch(report),
  };
}
