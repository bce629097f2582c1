import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { aside } from '../../aside.js';
import { awaitsCall } from '../../guard/session/session.js';
import { contentText } from '../../json-fields.js';
import { GO_ON } from '../plugins/gears.js';
import { giveUpCharge, isInScope, type PluginSettings, takesCharge } from '../plugins/scope.js';
import { isRecent } from './gear.js';
import { PiGuard } from './guard.js';
import { eventOfCall, reportsOfSubagents } from './tools.js';

type Handler = (event: unknown, ctx: ExtensionContext) => unknown;
/** Subscribes to any event, also to those of recent versions, which the types of the oldest lack. */
type Subscribe = (event: string, handler: Handler) => void;

function onTools(on: ExtensionAPI['on'], guard: PiGuard): void {
  on('tool_call', async ({ toolName, toolCallId, input }, ctx) => {
    const event = eventOfCall(toolName, toolCallId, { ...input });
    const reason = event && (await guard.objection(ctx, event));
    return reason ? { block: true, reason } : undefined;
  });
  on('tool_result', async ({ toolName, toolCallId, details, content, isError }, ctx) => {
    if (toolName === 'subagent')
      for (const report of reportsOfSubagents(toolCallId, details)) await guard.put(ctx, report);
    const failure = { kind: 'ran', call: toolCallId, failed: true } as const;
    if (isError && awaitsCall(guard.session(ctx), failure)) await guard.put(ctx, failure);
    const text = guard.takeNews();
    return text ? { content: [...content, { type: 'text', text }] } : undefined;
  });
}

function onTurns(on: ExtensionAPI['on'], guard: PiGuard, pi: ExtensionAPI): void {
  let last = { text: '', failed: false };
  let ending: Promise<void> | undefined;
  on('turn_end', async ({ message }, ctx) => {
    if (message.role !== 'assistant') return;
    last = { text: contentText(message.content), failed: message.stopReason === 'error' };
    if (last.failed) guard.gear.lead.noteFailure(false);
    await guard.shift(ctx);
  });
  const finish: Handler = (_event, ctx) => {
    ending = guard.finish(ctx, last.text);
    return ending;
  };
  (on as Subscribe)(isRecent(pi) ? 'agent_settled' : 'agent_end', finish);
  (on as Subscribe)('agent_before_settle', async (_event, ctx) => {
    if (!last.failed) return;
    // Pi has given up on the fast model, which the user did not choose.
    guard.gear.lead.noteFailure(true);
    const content = aside(GO_ON);
    if (await guard.shift(ctx))
      pi.sendMessage({ customType: 'tiergate-retry', content, display: false }, { triggerTurn: true });
  });
  pi.on('session_shutdown', async (_event, { sessionManager }) => {
    await ending;
    giveUpCharge(sessionManager);
  });
}

/** The extension. The file that `tiergate install pi` writes calls it. */
export function guard(pi: ExtensionAPI, settings: PluginSettings): void {
  const guard = new PiGuard(pi, settings.watch);
  const subscribe: Subscribe = (name, handler) =>
    (pi.on as Subscribe)(name, (event, ctx) =>
      isInScope(settings, ctx.cwd) && takesCharge(settings, ctx.sessionManager) ? handler(event, ctx) : undefined,
    );
  const on = subscribe as ExtensionAPI['on'];
  on('session_start', (_event, ctx) => guard.start(ctx));
  on('model_select', () => guard.gear.noteSelection());
  on('input', async ({ text, source }, ctx) => ({
    action: (await guard.admits(ctx, text, source)) ? 'continue' : 'handled',
  }));
  on('before_agent_start', async (_event, ctx) => {
    const { briefing } = await guard.put(ctx, { kind: 'recap' });
    await guard.shift(ctx);
    // A message of its own, as a system prompt that changed with each tier would empty the provider's cache.
    return briefing
      ? { message: { customType: 'tiergate-rules', content: aside(briefing), display: false } }
      : undefined;
  });
  on('context', async ({ messages }, ctx) => {
    const session = guard.session(ctx);
    if (session.member || settings.watch) return undefined;
    const filled = await guard.checkpoints.fill(session, messages, ctx);
    await guard.shift(ctx);
    return { messages: filled };
  });
  onTools(on, guard);
  onTurns(on, guard, pi);
}

/** The extension that only records what it would have done. */
export function watching(pi: ExtensionAPI): void {
  guard(pi, { watch: true });
}

export default function enforcing(pi: ExtensionAPI): void {
  guard(pi, {});
}
