// Rows as each host writes them. Every builder takes the time as seconds from START.

const START = Date.parse('2026-09-01T10:00:00Z');
const stamp = (seconds) => new Date(START + seconds * 1000).toISOString();
export const jsonl = (...rows) =>
  rows
    .flat()
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('');
export const code = (lines) => Array.from({ length: lines }, (_, index) => `export const v${index} = 1;\n`).join('');

export function claudeCode(sessionId = 'c1', cwd = '/home/ann/shop', common = {}) {
  const row = (type, seconds, fields) => ({ ...common, cwd, sessionId, type, ...fields, timestamp: stamp(seconds) });
  const user = (seconds, content, fields = {}) =>
    row('user', seconds, { message: { role: 'user', content }, ...fields });
  const says = (seconds, part, output = 10, id = `msg_${sessionId}_${seconds}`) => {
    const usage = {
      input_tokens: 1,
      cache_creation_input_tokens: 100,
      cache_read_input_tokens: 1000,
      output_tokens: output,
    };
    return row('assistant', seconds, { message: { model: 'claude-opus-5-5', id, content: [part], usage } });
  };
  return {
    row,
    user,
    says,
    text: (seconds, text, ...rest) => says(seconds, { type: 'text', text }, ...rest),
    tool: (seconds, name, input, ...rest) =>
      says(seconds, { type: 'tool_use', id: `toolu_${seconds}`, name, input }, ...rest),
    result: (seconds, content) => user(seconds, [{ tool_use_id: `toolu_${seconds}`, type: 'tool_result', content }]),
  };
}

export function codex(id = 'x1', cwd = '/home/ann/shop', source = 'cli') {
  const row = (seconds, type, payload) => ({ timestamp: stamp(seconds), type, payload });
  const counts = (calls) => ({
    input_tokens: 1000 * calls,
    cached_input_tokens: 600 * calls,
    output_tokens: 10 * calls,
  });
  return {
    row,
    header: [row(0, 'session_meta', { id, cwd, source }), row(0, 'turn_context', { model: 'gpt-5.5' })],
    user: (seconds, message) => [
      row(seconds, 'response_item', {
        type: 'message',
        role: 'user',
        content: [{ type: 'input_text', text: message }],
      }),
      row(seconds, 'event_msg', { type: 'user_message', message }),
    ],
    tool: (seconds, name, input) => {
      const body =
        typeof input === 'string'
          ? { type: 'custom_tool_call', input }
          : { type: 'function_call', arguments: JSON.stringify(input) };
      return row(seconds, 'response_item', { ...body, name, call_id: `call_${id}_${seconds}` });
    },
    /** The count after this many calls. */
    tokens: (seconds, calls) =>
      row(seconds, 'event_msg', {
        type: 'token_count',
        info: { total_token_usage: counts(calls), last_token_usage: counts(1) },
      }),
  };
}

export function pi(id = 'p1', cwd = '/home/ann/shop') {
  const row = (seconds, message) => ({ type: 'message', id: `e${seconds}`, timestamp: stamp(seconds), message });
  const usage = { input: 5, output: 10, cacheRead: 1000, cacheWrite: 100 };
  return {
    row,
    header: { type: 'session', version: 3, id, timestamp: stamp(0), cwd },
    user: (seconds, text) => row(seconds, { role: 'user', content: [{ type: 'text', text }] }),
    says: (seconds, part, stopReason) =>
      row(seconds, { role: 'assistant', content: [part], model: 'gpt-5.5', usage, stopReason }),
  };
}

export function dsh(id = 'd1', header = {}) {
  let seq = 0;
  const row = (seconds, type, data) => ({ type, seq: seq++, time: START + seconds * 1000, data });
  const usage = { inputTokens: 5, outputTokens: 10, cacheReadTokens: 1000 };
  return {
    row,
    header: { type: 'session', version: 0, id, createdAt: START, cwd: '/home/ann/shop', ...header },
    user: (seconds, text, kind = 'user') =>
      row(seconds, 'user/message', { content: [{ type: 'text', text }], source: { kind } }),
    says: (seconds) =>
      row(seconds, 'assistant/message', {
        message: { id: `${id}-${seconds}`, source: { model: 'deepseek-v4-pro' } },
        usage,
      }),
    tool: (seconds, name, input) =>
      row(seconds, 'tool/call', { callId: 'call_0', name, arguments: JSON.stringify(input) }),
  };
}

/** A Zstandard frame of one uncompressed block, as Node 20 has no encoder. */
export function zstdFrame(text) {
  const bytes = Buffer.from(text);
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([head, bytes]);
}
