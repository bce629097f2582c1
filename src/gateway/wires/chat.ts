import { contentText, countOf, type Json, listOf, stringOf } from '../../json-fields.js';
import type { Usage } from '../../routing/usage.js';
import { bearer, errorBody, meanProbability, outputOf, usageOf } from './openai.js';
import { hasReplies, notableEvents, strictSchemas, systemIn, userTextsIn, withUserMessage } from './reading.js';
import type { EventRole, ModelAnswer, ModelToolCall, Wire } from './wire.js';

const NO_REASONING = [undefined, null, 'none', 'minimal'];
/** Compatible servers report some faults as a finish reason, in a reply that looks whole. */
const ENDINGS = new Map<Json, ModelAnswer['ending']>([
  ['length', 'early'],
  ['content_filter', 'early'],
  ['sensitive', 'early'],
  ['model_context_window_exceeded', 'overflow'],
  ['insufficient_system_resource', 'broken'],
  ['network_error', 'broken'],
  ['error', 'broken'],
  ['abort', 'broken'],
]);

function readUsage(usage: Json): Usage | undefined {
  const details = usage?.prompt_tokens_details ?? { cached_tokens: usage?.prompt_cache_hit_tokens };
  return usage ? usageOf(usage.prompt_tokens, details, usage.completion_tokens) : undefined;
}

function toolCallsIn(message: Json): Json[] {
  return message?.function_call ? [{ function: message.function_call }] : listOf(message?.tool_calls);
}

function readToolCall(call: Json): ModelToolCall {
  if (call?.custom) return { name: stringOf(call.custom.name) };
  const given = call?.function?.arguments ?? '';
  return { name: stringOf(call?.function?.name), arguments: typeof given === 'string' ? given : JSON.stringify(given) };
}

function endingOf(reason: Json, refused: boolean): ModelAnswer['ending'] {
  return ENDINGS.get(reason) ?? (refused ? 'early' : 'whole');
}

function isMore(message: Json): boolean {
  return Boolean(message?.audio) || listOf(message?.images).length > 0;
}

function hasContent(delta: Json): boolean {
  return Object.entries(delta ?? {}).some(([key, value]: Json) => key !== 'role' && value && value.length !== 0);
}

function eventReader(answer: ModelAnswer, request: Json): (event: Json) => EventRole {
  const open = new Map<string, { id: Json; call: ModelToolCall }>();
  const finished = new Set<Json>();
  let refused = false;

  const addPiece = (choice: Json, piece: Json): void => {
    const place = `${countOf(choice.index)}/${countOf(piece?.index)}`;
    const read = readToolCall(piece);
    const current = open.get(place);
    // Some servers number every call 0, and tell them apart by id.
    if (!current || (read.name && piece.id && piece.id !== current.id)) {
      open.set(place, { id: piece?.id, call: read });
      answer.toolCalls.push(read);
      return;
    }
    current.call.name ||= read.name;
    if (current.call.arguments !== undefined) current.call.arguments += read.arguments ?? '';
  };

  return (event) => {
    answer.id ||= stringOf(event.id);
    answer.usage = readUsage(event.usage) ?? answer.usage;
    const choices = listOf(event.choices).filter(Boolean);
    for (const choice of choices) {
      for (const piece of toolCallsIn(choice.delta)) addPiece(choice, piece);
      answer.hasMore ||= isMore(choice.delta) || Boolean(choice.index && choice.delta?.content);
      refused ||= Boolean(choice.delta?.refusal);
      if (!choice.finish_reason) continue;
      if (finished.add(choice.index).size >= countOf(request.n))
        answer.ending = endingOf(choice.finish_reason, refused);
    }
    if (choices.length === 0) return event.usage ? 'usage' : 'lead';
    if (open.size > 0 || answer.ending) return 'hold';
    return choices.some(({ delta }) => hasContent(delta)) ? 'content' : 'lead';
  };
}

export const chat: Wire = {
  name: 'openai-chat',
  pathUnder: (base) => `${base}/chat/completions`,
  authHeaders: bearer,
  ping: { messages: [{ role: 'user', content: 'ping' }], max_completion_tokens: 16 },

  readRequest: ({ messages, tools, response_format: format, reasoning_effort: effort, stop }) => ({
    system: systemIn(messages),
    userTexts: userTextsIn(messages),
    hasReplies: hasReplies(messages),
    output: outputOf(format?.type, format?.json_schema?.schema),
    strictTools: strictSchemas(
      listOf(tools).map((tool) => tool?.function),
      'parameters',
    ),
    mayBeEmpty: stop?.length > 0,
    endsInToolResult: listOf(messages).at(-1)?.role === 'tool',
    thinksSilently: !NO_REASONING.includes(effort),
  }),

  withInstruction: ({ messages }, instruction) => ({ messages: withUserMessage(messages, instruction) }),

  readAnswer(body) {
    const choices = listOf(body.choices);
    const [first] = choices;
    return {
      id: stringOf(body.id),
      text: contentText(first?.message?.content, ''),
      toolCalls: choices.flatMap((choice) => toolCallsIn(choice?.message).map(readToolCall)),
      hasMore: choices.some((choice, index) => isMore(choice?.message) || (index > 0 && choice?.message?.content)),
      ending: first?.message ? endingOf(first.finish_reason, Boolean(first.message.refusal)) : undefined,
      usage: readUsage(body.usage),
      probability: meanProbability(listOf(first?.logprobs?.content)),
    };
  },

  eventReader,
  textOf: (event) => (event.choices?.[0]?.index ? undefined : event.choices?.[0]?.delta?.content),
  notable: notableEvents(/"(?:tool_calls|function_call|finish_reason|usage|refusal)"\s*:\s*[[{"]|\[DONE\]/),
  errorBody,
  errorEvent: (refusal) => `data: ${JSON.stringify(errorBody(refusal))}\n\n`,
};
