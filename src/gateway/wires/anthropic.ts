import { contentText, countOf, type Json, listOf, stringOf } from '../../json-fields.js';
import { addUsage, NO_USAGE, type Usage } from '../../routing/usage.js';
import { errorFields } from './openai.js';
import { hasReplies, notableEvents, strictSchemas, userTextsIn, withUserMessage } from './reading.js';
import type { EventRole, ModelAnswer, ModelToolCall, Refusal, Wire } from './wire.js';

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
};
const EARLY_STOPS = ['max_tokens', 'refusal', 'pause_turn', 'server_timeout', 'compaction'];

/** A stream reports running totals, so a later count replaces an earlier one. */
function countsOf(usage: Json, earlier: Usage = NO_USAGE): Usage {
  const hourly = countOf(usage.cache_creation?.ephemeral_1h_input_tokens) || earlier.cacheWriteHourly;
  return {
    input: countOf(usage.input_tokens) || earlier.input,
    output: countOf(usage.output_tokens) || earlier.output,
    cacheRead: countOf(usage.cache_read_input_tokens) || earlier.cacheRead,
    cacheWrite: countOf(usage.cache_creation_input_tokens) || earlier.cacheWrite,
    ...(hourly && { cacheWriteHourly: hourly }),
  };
}

/** A compaction on the server is billed, but left out of the totals. */
function withCompactions(totals: Usage, usage: Json): Usage {
  const compactions = listOf(usage.iterations).filter((iteration) => iteration?.type === 'compaction');
  return compactions.reduce((sum, iteration) => addUsage(sum, countsOf(iteration)), totals);
}

function endingOf(reason: Json): ModelAnswer['ending'] {
  if (reason === 'model_context_window_exceeded') return 'overflow';
  return EARLY_STOPS.includes(reason) ? 'early' : 'whole';
}

function isMore(block: Json): boolean {
  return !/^(text|thinking|redacted_thinking|tool_use)$/.test(block?.type);
}

function eventReader(answer: ModelAnswer): (event: Json) => EventRole {
  const calls = new Map<Json, ModelToolCall>();
  let reason: Json;
  let totals = NO_USAGE;

  const count = (usage: Json): void => {
    if (!usage) return;
    totals = countsOf(usage, totals);
    answer.usage = withCompactions(totals, usage);
  };

  const startBlock = ({ index, content_block: block }: Json): EventRole => {
    if (block?.type === 'text') return block.text ? 'content' : 'lead';
    if (block?.type === 'thinking') return 'working';
    answer.hasMore ||= isMore(block);
    if (block?.type !== 'tool_use') return 'content';
    const call = { name: stringOf(block.name), arguments: '', unfinished: true };
    calls.set(index, call);
    answer.toolCalls.push(call);
    return 'hold';
  };

  return (event) => {
    const call = calls.get(event.index);
    switch (event.type) {
      case 'message_start':
        answer.id = stringOf(event.message?.id);
        count(event.message?.usage);
        return 'lead';
      case 'content_block_start':
        return startBlock(event);
      case 'content_block_delta':
        if (call) call.arguments += stringOf(event.delta?.partial_json);
        return event.delta?.text === '' ? 'lead' : 'content';
      case 'content_block_stop':
        if (call) call.unfinished = false;
        return 'lead';
      case 'message_delta':
        count(event.usage);
        reason = event.delta?.stop_reason ?? reason;
        return 'hold';
      case 'message_stop':
        if (reason) answer.ending = endingOf(reason);
        return 'end';
      default:
        return 'lead';
    }
  };
}

export function holdsToolResult(message: Json): boolean {
  return listOf(message?.content).some((block) => block?.type === 'tool_result');
}

function readAnswer({ id, content, stop_reason: reason, usage }: Json): ModelAnswer {
  const blocks = listOf(content);
  const ending = Array.isArray(content) ? endingOf(reason) : undefined;
  const readToolCall = (block: Json): ModelToolCall => ({
    name: stringOf(block.name),
    arguments: JSON.stringify(block.input ?? null),
    // The input of a call that the token limit cut short still arrives as a well-formed object.
    unfinished: ending !== 'whole' && block === blocks.at(-1),
  });
  const toolCalls = blocks.filter((block) => block?.type === 'tool_use').map(readToolCall);
  return {
    id: stringOf(id),
    text: contentText(blocks, ''),
    toolCalls,
    hasMore: blocks.some(isMore),
    ending,
    usage: usage ? withCompactions(countsOf(usage), usage) : undefined,
  };
}

function errorBody(refusal: Refusal): Json {
  const type = ERROR_TYPES[refusal.status] ?? (refusal.status >= 500 ? 'api_error' : 'invalid_request_error');
  return { type: 'error', error: { type, ...errorFields(refusal) } };
}

export const anthropic: Wire = {
  name: 'anthropic',
  // Anthropic's SDK takes a base URL without /v1, but people often write it with.
  pathUnder: (base) => `${base.replace(/\/v1$/, '')}/v1/messages`,
  authHeaders: (key) => ({ 'x-api-key': key }),
  ping: { messages: [{ role: 'user', content: 'ping' }], max_tokens: 1 },

  readRequest({ system, messages, tools, output_config: config, output_format: betaFormat, stop_sequences: stops }) {
    const format = config?.format ?? betaFormat;
    return {
      system: contentText(system),
      userTexts: userTextsIn(messages),
      hasReplies: hasReplies(messages),
      // Claude ends with no content when it takes its earlier turn to be complete.
      mayBeEmpty: listOf(stops).length > 0 || hasReplies(messages),
      output: format?.type === 'json_schema' ? { schema: format.schema } : undefined,
      strictTools: strictSchemas(listOf(tools), 'input_schema'),
    };
  },

  withInstruction: ({ messages }, instruction) => ({ messages: withUserMessage(messages, instruction) }),
  readAnswer,
  eventReader,
  textOf: (event) => event.delta?.text,
  notable: notableEvents(/"(?:content_block_start|message_delta|message_stop)"/),
  errorBody,
  errorEvent: (refusal) => `event: error\ndata: ${JSON.stringify(errorBody(refusal))}\n\n`,
};
