import { contentText, type Json, listOf, stringOf } from '../../json-fields.js';
import { bearer, errorBody, errorFields, meanProbability, outputOf, usageOf } from './openai.js';
import { hasReplies, notableEvents, strictSchemas, systemIn, userTextsIn, withUserMessage } from './reading.js';
import type { EventRole, ModelAnswer, ModelToolCall, Wire } from './wire.js';

/** The calls that the client carries out. The provider runs the others, such as a web search, itself. */
const CLIENT_CALL = /^(function|custom_tool|local_shell|shell|apply_patch|computer)_call$/;
const ENDINGS = new Map<Json, ModelAnswer['ending']>([
  ['completed', 'whole'],
  ['incomplete', 'early'],
]);

function itemsOf(input: Json): Json[] {
  return typeof input === 'string' ? [{ role: 'user', content: input }] : listOf(input);
}

function isClientCall(item: Json): boolean {
  return CLIENT_CALL.test(stringOf(item?.type)) || (item?.type === 'tool_search_call' && item.execution === 'client');
}

function readToolCall(item: Json, onlyBegun = false): ModelToolCall {
  const unfinished = onlyBegun || item.status === 'incomplete';
  if (item.type !== 'function_call') return { name: stringOf(item.name) || item.type, unfinished };
  return { name: stringOf(item.name), arguments: stringOf(item.arguments), unfinished };
}

function saysSomething(item: Json): boolean {
  return item?.type === 'message' ? contentText(item.content).trim() !== '' : item?.type !== 'reasoning';
}

function readAnswer(body: Json, status: Json = body.status): ModelAnswer {
  const output = listOf(body.output);
  // Beside its summary, a compaction holds items of the request, which are not the model's answer.
  const own = body.object === 'response.compaction' ? [] : output;
  const parts = own.flatMap((item) => (item?.type === 'message' ? listOf(item.content) : []));
  // A background response is accepted now and answered later.
  const early = body.background === true || parts.some((part) => part?.type === 'refusal');
  const { usage } = body;
  return {
    id: stringOf(body.id),
    text: contentText(parts, ''),
    toolCalls: own.filter(isClientCall).map((item) => readToolCall(item)),
    hasMore: output.some(saysSomething),
    ending: early ? 'early' : ENDINGS.get(status ?? (output.length > 0 && 'completed')),
    usage: usage ? usageOf(usage.input_tokens, usage.input_tokens_details, usage.output_tokens) : undefined,
    probability: meanProbability(parts.flatMap((part) => listOf(part?.logprobs))),
  };
}

function eventReader(answer: ModelAnswer): (event: Json) => EventRole {
  const calls = new Map<Json, { id: Json; call: ModelToolCall }>();
  return (event) => {
    const { item } = event;
    switch (event.type) {
      case 'response.completed':
      case 'response.incomplete': {
        const final = readAnswer(event.response ?? {}, event.type.slice('response.'.length));
        // Clients act on the items of either account, so both must be valid.
        const listedIds = listOf(event.response?.output).map((listed) => listed?.call_id);
        const isListed = (id: Json, call: ModelToolCall): boolean =>
          call.unfinished
            ? listedIds.includes(id)
            : final.toolCalls.some((listed) => listed.arguments === call.arguments);
        const unlisted = [...calls.values()].flatMap(({ id, call }) => (isListed(id, call) ? [] : call));
        Object.assign(answer, final, {
          hasMore: answer.hasMore || final.hasMore,
          toolCalls: [...final.toolCalls, ...unlisted],
        });
        return 'end';
      }
      case 'response.output_item.added':
      case 'response.output_item.done':
        answer.hasMore ||= saysSomething(item);
        if (item?.type === 'message') return 'lead';
        if (!isClientCall(item)) return item?.type === 'reasoning' ? 'working' : 'content';
        calls.set(event.output_index, { id: item.call_id, call: readToolCall(item, event.type.endsWith('added')) });
        return 'hold';
      default:
        return event.delta || event.text ? 'content' : 'lead';
    }
  };
}

export const responses: Wire = {
  name: 'openai-responses',
  pathUnder: (base) => `${base}/responses`,
  authHeaders: bearer,
  ping: { input: 'ping', max_output_tokens: 16, store: false },

  readRequest: ({ input, instructions, tools, text, conversation, previous_response_id: previous, store }) => ({
    system: stringOf(instructions) || systemIn(itemsOf(input)),
    userTexts: userTextsIn(itemsOf(input)),
    hasReplies: hasReplies(itemsOf(input)),
    output: outputOf(text?.format?.type, text?.format?.schema),
    strictTools: strictSchemas(listOf(tools), 'parameters'),
    conversationId: stringOf(conversation?.id ?? conversation),
    followsAnswer: stringOf(previous),
    endsInToolResult: stringOf(itemsOf(input).at(-1)?.type).endsWith('_output'),
    isStored: store !== false,
  }),

  withInstruction: ({ input }, instruction) => ({ input: withUserMessage(itemsOf(input), instruction) }),
  readAnswer: (body) => readAnswer(body),
  eventReader,
  textOf: (event) => (event.type === 'response.output_text.delta' ? event.delta : undefined),
  errorOf: (event) => (event.type === 'response.failed' ? (event.response?.error ?? {}) : undefined),
  notable: notableEvents(/"response\.(?:output_item|completed|incomplete|failed)/),
  errorBody,

  // The API's own error event is flat, while the official SDK throws only on one with an `error` member.
  errorEvent: (refusal) =>
    `event: error\ndata: ${JSON.stringify({ type: 'error', ...errorFields({ ...refusal, partial: undefined }), ...errorBody(refusal) })}\n\n`,
};
