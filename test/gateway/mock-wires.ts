// What a provider of each wire sends for an answer `{model, pieces, toolCall?, cut?, logprob?, usage}`.
// A stream is `{lead, content, tail}`, each a list of events, so that it can be broken at any point.

const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
const unnamed = (event) => `data: ${JSON.stringify(event)}\n\n`;
const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
let serial = 0;

const chatUsage = ({ input, output, cacheRead }) => ({
  prompt_tokens: input + cacheRead,
  completion_tokens: output,
  total_tokens: input + cacheRead + output,
  prompt_tokens_details: { cached_tokens: cacheRead },
});
const chatFinish = ({ cut, toolCall }) => (cut ? 'length' : toolCall ? 'tool_calls' : 'stop');

const chat = {
  error: (error) => ({ error: { param: null, ...error } }),
  errorEvent: (error) => unnamed({ error }),
  whole(answer) {
    const { model, pieces, toolCall, logprob, usage } = answer;
    const calls = toolCall && { tool_calls: [{ id: `call_${++serial}`, type: 'function', function: toolCall }] };
    const message = { role: 'assistant', content: pieces.join('') || null, refusal: null, ...calls };
    const logprobs = logprob === undefined ? null : { content: pieces.map((token) => ({ token, logprob })) };
    const choices = [{ index: 0, message, logprobs, finish_reason: chatFinish(answer) }];
    return { id: 'chatcmpl-1', object: 'chat.completion', created: 1, model, choices, usage: chatUsage(usage) };
  },
  stream(answer, request) {
    const { model, pieces, toolCall, usage } = answer;
    const head = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model };
    const chunk = (delta, finish_reason = null) => unnamed({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    const piece = (fields) => chunk({ tool_calls: [{ index: 0, ...fields }] });
    const call = toolCall && [
      piece({ id: `call_${++serial}`, type: 'function', function: { name: toolCall.name, arguments: '' } }),
      ...halves(toolCall.arguments).map((half) => piece({ function: { arguments: half } })),
    ];
    const counts = request.stream_options?.include_usage && unnamed({ ...head, choices: [], usage: chatUsage(usage) });
    return {
      lead: [chunk({ role: 'assistant', content: '' })],
      content: [...pieces.map((content) => chunk({ content })), ...(call ?? [])],
      tail: [chunk({}, chatFinish(answer)), counts, 'data: [DONE]\n\n'].filter(Boolean),
    };
  },
};

const responses = {
  error: chat.error,
  errorEvent: (error) => named({ type: 'response.failed', response: { status: 'failed', error } }),
  whole({ model, pieces, toolCall, cut, logprob, usage: { input, output, cacheRead } }) {
    const id = ++serial;
    const logprobs = logprob === undefined ? [] : pieces.map((token) => ({ token, logprob }));
    const content = [{ type: 'output_text', text: pieces.join(''), annotations: [], logprobs }];
    const items = [
      pieces.length > 0 && { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content },
      toolCall && { type: 'function_call', id: `fc_${id}`, call_id: `call_${id}`, status: 'completed', ...toolCall },
    ];
    const usage = {
      input_tokens: input + cacheRead,
      output_tokens: output,
      total_tokens: input + cacheRead + output,
      input_tokens_details: { cached_tokens: cacheRead },
    };
    const status = cut ? 'incomplete' : 'completed';
    return { id: `resp_${id}`, object: 'response', status, model, error: null, output: items.filter(Boolean), usage };
  },
  stream(answer) {
    const response = responses.whole(answer);
    const events = response.output.flatMap((item, output_index) => {
      const at = { output_index, item_id: item.id };
      const added = (fields) => ({ type: 'response.output_item.added', output_index, item: { ...item, ...fields } });
      const done = { type: 'response.output_item.done', output_index, item };
      if (item.type === 'function_call') {
        const type = 'response.function_call_arguments.delta';
        return [added({ arguments: '' }), ...halves(item.arguments).map((delta) => ({ type, ...at, delta })), done];
      }
      return [
        added({ content: [] }),
        { type: 'response.content_part.added', ...at, content_index: 0, part: { ...item.content[0], text: '' } },
        ...answer.pieces.map((delta) => ({ type: 'response.output_text.delta', ...at, content_index: 0, delta })),
        done,
      ];
    });
    const created = {
      type: 'response.created',
      response: { ...response, status: 'in_progress', output: [], usage: null },
    };
    const opening = answer.pieces.length > 0 ? 2 : 0;
    return {
      lead: [created, ...events.slice(0, opening)].map(named),
      content: events.slice(opening).map(named),
      tail: [named({ type: `response.${response.status}`, response })],
    };
  },
};

const anthropicStop = ({ cut, toolCall }) => (cut ? 'max_tokens' : toolCall ? 'tool_use' : 'end_turn');

function parsedOrRaw(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const anthropic = {
  error: (error) => ({ type: 'error', error }),
  errorEvent: (error) => named({ type: 'error', error }),
  whole(answer) {
    const { model, pieces, toolCall, usage: counts } = answer;
    const content = [
      pieces.length > 0 && { type: 'text', text: pieces.join('') },
      toolCall && {
        type: 'tool_use',
        id: `toolu_${++serial}`,
        name: toolCall.name,
        input: parsedOrRaw(toolCall.arguments),
      },
    ].filter(Boolean);
    const usage = {
      input_tokens: counts.input,
      output_tokens: counts.output,
      cache_read_input_tokens: counts.cacheRead,
    };
    return {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content,
      stop_reason: anthropicStop(answer),
      usage,
    };
  },
  stream(answer) {
    const message = anthropic.whole(answer);
    const events = message.content.flatMap((block, index) => {
      const isText = block.type === 'text';
      const deltas = isText
        ? answer.pieces.map((text) => ({ type: 'text_delta', text }))
        : halves(answer.toolCall.arguments).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) } },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    });
    const start = { ...message, content: [], stop_reason: null, usage: { ...message.usage, output_tokens: 1 } };
    const opening = answer.pieces.length > 0 ? 1 : 0;
    const finish = { delta: { stop_reason: message.stop_reason }, usage: { output_tokens: answer.usage.output } };
    return {
      lead: [{ type: 'message_start', message: start }, { type: 'ping' }, ...events.slice(0, opening)].map(named),
      content: events.slice(opening).map(named),
      tail: [{ type: 'message_delta', ...finish }, { type: 'message_stop' }].map(named),
    };
  },
};

export const MOCK_WIRES = { 'openai-chat': chat, 'openai-responses': responses, anthropic };
