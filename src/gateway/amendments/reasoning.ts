import { hash } from 'node:crypto';
import { type Json, listOf } from '../../json-fields.js';
import type { WireName } from '../../routing/models.schema.js';
import { holdsToolResult } from '../wires/anthropic.js';
import type { AmendmentRule } from './amendment.js';
import { withoutThinking } from './parameters.js';

// Providers sign or encrypt a model's reasoning, and refuse it when it comes back to a model or an account that cannot
// read it. Those that can read it do better with it, so it is taken out only after a refusal.

const UNREADABLE =
  /signature|encrypted.content|`data` in `redacted_thinking`|thinking.{0,40}cannot be modified|must contain thinking|\.content': array too long.{0,50}length 0|ID that begins with 'rs|required (following|'reasoning') item|item with id 'rs_|reasoning_details|thinking_blocks|extra_content/i;
/** What Google documents for a tool call that another model made. */
const NO_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** Takes out each piece of reasoning that `isRefused`, and returns the members that change. */
type Remover = (body: Json, isRefused: (piece: Json) => boolean) => Json;

function isThinking(block: Json): boolean {
  return block?.type === 'thinking' || block?.type === 'redacted_thinking';
}

/** With a thinking budget, the first reply of an unfinished tool loop must begin with thinking. */
function openLoopLacksThinking(messages: Json[]): boolean {
  const opening =
    messages[messages.findLastIndex((message) => message?.role === 'user' && !holdsToolResult(message)) + 1];
  return opening?.role === 'assistant' && !isThinking(opening.content?.[0]);
}

const removeThinkingBlocks: Remover = (body, isRefused) => ({
  messages: listOf(body.messages).flatMap((message) => {
    if (!listOf(message?.content).some(isThinking)) return [message];
    const content = message.content.filter(
      (block: Json) => !(isThinking(block) && isRefused(block.signature ?? block.data)),
    );
    return content.length > 0 ? [{ ...message, content }] : [];
  }),
});

/** An item's id ties it to the reasoning before it, so the items that followed removed reasoning lose their ids. */
const removeReasoningItems: Remover = (body, isRefused) => {
  let isOrphan = false;
  const input = listOf(body.input).flatMap((item) => {
    if (item?.type === 'reasoning') {
      isOrphan = isRefused(item.encrypted_content ?? item.id);
      return isOrphan ? [] : [item];
    }
    isOrphan &&= item?.role !== 'user';
    const isModels = item?.role === 'assistant' || /_call$/.test(item?.type);
    return [isOrphan && isModels ? { ...item, id: undefined } : item];
  });
  return Array.isArray(body.input) ? { input } : {};
};

function changeReplies(body: Json, change: (message: Json) => Json): Json {
  return { messages: listOf(body.messages).map((each) => (each?.role === 'assistant' ? change(each) : each)) };
}

/** Chat Completions has no reasoning of its own. These are the fields that compatible servers add. */
const removeReasoningFields: Remover = (body, isRefused) => {
  const cleaned = (holder: Json): Json => {
    const keys = ['reasoning_details', 'thinking_blocks', 'extra_content'];
    const refused = keys.filter((key) => holder?.[key] && isRefused(holder[key]));
    return { ...holder, ...Object.fromEntries(refused.map((key) => [key, undefined])) };
  };
  return changeReplies(body, (message) => ({
    ...cleaned(message),
    ...(Array.isArray(message.tool_calls) && { tool_calls: message.tool_calls.map(cleaned) }),
  }));
};

/**
 * The amendment takes out the pieces that the refused request held, and no later ones. So the model keeps its own new
 * reasoning, and sees the same start of the conversation in every call, as its cache and its signatures need.
 */
function removeUnreadable(remove: Remover): AmendmentRule {
  const markOf = (piece: Json): string => hash('sha1', JSON.stringify(piece ?? ''), 'base64');
  return (complaint, body) => {
    if (!UNREADABLE.test(complaint)) return undefined;
    const refused = new Set<string>();
    remove(body, (piece) => Boolean(refused.add(markOf(piece))));
    if (refused.size === 0) return undefined;
    const changes = (each: Json): Json => {
      const changed = remove(each, (piece) => refused.has(markOf(piece)));
      const cannotThink = each.thinking?.budget_tokens && openLoopLacksThinking(listOf(changed.messages));
      return cannotThink ? { ...changed, ...withoutThinking(each) } : changed;
    };
    return { name: `remove reasoning ${markOf([...refused])}`, scope: 'conversation', changes };
  };
}

function when(complains: RegExp, name: string, changes: (body: Json) => Json): AmendmentRule {
  return (complaint) => (complains.test(complaint) ? { name, scope: 'conversation', changes } : undefined);
}

const pauseThinking = when(/expected .?thinking.? or|must start with a thinking block/i, 'pause thinking', (body) =>
  openLoopLacksThinking(listOf(body.messages)) ? withoutThinking(body) : {},
);

const markUnsignedCalls = when(/missing a.{0,2}thought_signature/i, 'mark unsigned calls', (body) =>
  changeReplies(body, (message) => {
    const [first, ...rest] = listOf(message.tool_calls);
    return first ? { ...message, tool_calls: [{ extra_content: NO_SIGNATURE, ...first }, ...rest] } : message;
  }),
);

/** DeepSeek and Kimi want the field on every reply, and other servers refuse it. */
const addReasoningText = when(
  /reasoning_content.{0,60}(passed back|missing)|missing .?reasoning_content/i,
  'add reasoning text',
  (body) => changeReplies(body, (message) => ({ ...message, reasoning_content: message.reasoning_content ?? '' })),
);

function dropFromReplies(field: string): AmendmentRule {
  const complains = new RegExp(`^(?=.*\\b${field}\\b)(?=.*(unsupported|not permitted|unknown))`, 'is');
  return when(complains, `drop ${field}`, (body) =>
    changeReplies(body, (message) => ({ ...message, [field]: undefined })),
  );
}

export const REASONING_RULES: Record<WireName, AmendmentRule[]> = {
  anthropic: [pauseThinking, removeUnreadable(removeThinkingBlocks)],
  'openai-responses': [removeUnreadable(removeReasoningItems)],
  'openai-chat': [
    markUnsignedCalls,
    addReasoningText,
    dropFromReplies('reasoning_content'),
    dropFromReplies('reasoning'),
    removeUnreadable(removeReasoningFields),
  ],
};

/** What is left after the amendments, such as an encrypted summary, may still be readable by another model. */
export function isAboutReasoning(complaint: string): boolean {
  return UNREADABLE.test(complaint);
}
