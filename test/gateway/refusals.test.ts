import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { bodyFor, gatewayWith, KEY, mockProvider, PATHS, T3_TASK, WIRES } from './harness.js';

const refusal = (message, fields = {}) => ({
  status: 400,
  error: { type: 'invalid_request_error', message, ...fields },
});
const user = (content) => ({ role: 'user', content });
const gatewayThat = async (decide, settings = {}) => gatewayWith({ mock: await mockProvider({ decide }), ...settings });
const ONE_EACH = {
  gears: { fast: [{ provider: 'main', model: 'small' }], slow: [{ provider: 'main', model: 'big' }] },
};

const SEALED = {
  anthropic: {
    key: 'messages',
    complaint: 'messages.1.content.0: Invalid `signature` in `thinking` block',
    reply: (seal) => [
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hm', signature: seal },
          { type: 'text', text: 'Said.' },
        ],
      },
    ],
  },
  'openai-responses': {
    key: 'input',
    complaint: 'The encrypted content for item rs_1 could not be verified.',
    reply: (seal) => [
      { type: 'reasoning', id: 'rs_1', encrypted_content: seal },
      { type: 'message', id: `msg-of-${seal}`, role: 'assistant', content: 'Said.' },
    ],
  },
  'openai-chat': {
    key: 'messages',
    complaint: 'Corrupted thought signature.',
    reply: (seal) => [{ role: 'assistant', content: 'Said.', reasoning_details: [{ data: seal }] }],
  },
};

describe.each(WIRES)('on %s', (wire) => {
  const { key, complaint, reply } = SEALED[wire];
  const readsOnlyItsOwn = ({ model, raw }) =>
    raw.match(/sealed-by-\w+/g)?.some((seal) => seal !== `sealed-by-${model}`) ? refusal(complaint) : undefined;

  test.each([false, true])(
    'a change of gear leaves out only the other model’s reasoning (stream: %s)',
    async (stream) => {
      const { mock, post } = await gatewayThat(readsOnlyItsOwn, { wire });
      const history = [user(`Fix the typo ${'long '.repeat(2000)}`), ...reply('sealed-by-small'), user(T3_TASK)];
      expect(await post('', { [key]: history, stream })).toMatchObject({ status: 200, model: 'big' });
      const later = [...history, ...reply('sealed-by-big'), user('continue')];
      expect((await post('', { [key]: later, stream })).status).toBe(200);
      expect(mock.models()).toEqual(['big', 'big', 'big']);
      expect(mock.calls[2].raw).toContain('sealed-by-big');
      expect(mock.calls[2].body[key].slice(0, 3)).toEqual(mock.calls[1].body[key]);
      expect(mock.calls[1].body[key][0]).toEqual(history[0]);
    },
  );

  const wrapped = { message: 'Provider returned error', code: 400, metadata: { raw: JSON.stringify({ complaint }) } };
  test.each([
    ['a stream event', { fail: 'error-event', error: { code: 'invalid_encrypted_content', message: complaint } }],
    ['a relay’s 500', { status: 500, error: { message: complaint } }],
    ['a relay’s own error', { status: 400, error: wrapped }],
    ['`detail`', { status: 400, raw: JSON.stringify({ detail: complaint }) }],
    ['plain text', { status: 400, raw: complaint }],
  ])('a refusal of reasoning is understood in %s', async (_, fault) => {
    const { mock, post } = await gatewayThat((call) => readsOnlyItsOwn(call) && fault, { wire });
    const history = [user('Fix it'), ...reply('sealed-by-small'), user(T3_TASK)];
    expect((await post('', { [key]: history, stream: true })).status).toBe(200);
    expect(mock.models()).toEqual(['big', 'big']);
  });

  test.each([
    `data: {"error":{"message":"Bad ${KEY}"}}`,
    `event: error\ndata: {"message":"Bad ${KEY}"}`,
    `data: {"code":400,"message":"Bad ${KEY}"}`,
    `data: {"object":"error","message":"Bad ${KEY}"}`,
  ])('%j in a stream is an error, and its key is hidden', async (event) => {
    const { mock, url } = await gatewayWith({ wire });
    mock.always('small', { fail: 'hang', after: 2 });
    const body = JSON.stringify(bodyFor(wire, 'Fix it', { stream: true }));
    const response = await fetch(`${url}/v1/${PATHS[wire]}`, { method: 'POST', body });
    mock.calls[0].response.end(`${event}\n\n`);
    const raw = await response.text();
    expect(raw).not.toContain(KEY);
    expect(raw).toMatch(/incomplete.*Bad \[key\]/);
  });

  test('a failover leaves it out too, and a refusal that nothing mends is passed on', async () => {
    const { mock, post } = await gatewayThat(readsOnlyItsOwn, { wire });
    const fields = { [key]: [user('Fix it'), ...reply('sealed-by-small'), user('More')] };
    mock.always('small', { status: 429, headers: { 'retry-after': '60' } });
    expect(await post('', fields)).toMatchObject({ status: 200, model: 'backup' });
    for (const model of ['backup', 'big']) mock.always(model, refusal(complaint));
    expect(await post('', fields)).toMatchObject({ status: 400, error: { message: complaint } });
    expect(mock.models()).toEqual(['small', 'backup', 'backup', 'backup', 'big', 'big']);
  });

  test.each([false, true])('an empty answer goes to the next model (stream: %s)', async (stream) => {
    const { mock, post } = await gatewayWith({ wire });
    mock.always('small', { text: [''] });
    expect(await post('Fix it', { stream })).toMatchObject({ status: 200, model: 'backup' });
    for (const model of ['backup', 'big']) mock.always(model, { text: [] });
    expect(await post('Another', { stream })).toMatchObject({ status: 502, error: { code: 'invalid_answer' } });
    expect(mock.calls).toHaveLength(5);
  });

  test.each([false, true])('a 200 that holds a 400 is passed on once, as a 400 (stream: %s)', async (stream) => {
    const { mock, post } = await gatewayWith({ wire });
    mock.always('small', { raw: '{"error":{"code":400,"message":"Bad"}}' });
    expect((await post('Fix it', { stream })).status).toBe(400);
    mock.always('small', { raw: '{"code":400,"message":"Bad"}' });
    expect((await post('Fix that', { stream })).status).toBe(400);
    expect(mock.calls).toHaveLength(2);
  });
});

test('a tool loop that loses its thinking goes on with thinking off, until the next turn', async () => {
  const { complaint } = SEALED.anthropic;
  const { mock, post } = await gatewayThat(({ raw }) => (raw.includes('foreign') ? refusal(complaint) : undefined), {
    wire: 'anthropic',
  });
  const messages = [
    user('Fix it'),
    {
      role: 'assistant',
      content: [
        { type: 'redacted_thinking', data: 'foreign' },
        { type: 'tool_use', id: 't' },
      ],
    },
    user([{ type: 'tool_result', tool_use_id: 't' }]),
  ];
  const thinking = { type: 'enabled', budget_tokens: 2000 };
  const context_management = { edits: [{ type: 'clear_thinking_20251015' }] };
  await post('', { messages, thinking, context_management });
  await post('', { messages: [...messages, { role: 'assistant', content: 'Done.' }, user('Next')], thinking });
  expect(Object.keys(mock.calls[1].body)).toEqual(['model', 'messages', 'max_tokens']);
  expect(mock.calls[2].body.thinking).toEqual(thinking);
});

test.each([
  ['Function call is missing a thought_signature in functionCall parts.', 'skip_thought_signature_validator'],
  ['The `reasoning_content` in the thinking mode must be passed back to the API.', '"reasoning_content":""'],
])('a chat model that says "%s" gets %s', async (message, wanted) => {
  const { post } = await gatewayThat(({ raw }) => (raw.includes(wanted) ? undefined : refusal(message)));
  const messages = [user('Fix it'), { role: 'assistant', tool_calls: [{ id: 'c' }] }, { role: 'tool', content: 'ok' }];
  expect(await post('', { messages })).toMatchObject({ status: 200, model: 'small' });
});

test.each([
  'The encrypted content for item rs_1 could not be verified.',
  "Invalid 'input[1].content': array too long. Expected an array with maximum length 0",
  "Invalid 'input[1].id': 'r1'. Expected an ID that begins with 'rs'.",
])('after "%s", no item is left tied to the reasoning', async (message) => {
  const { mock, post } = await gatewayWith({ wire: 'openai-responses' });
  mock.script('small', refusal(message));
  const types = ['reasoning', 'web_search_call', 'local_shell_call', 'function_call_output', 'function_call'];
  const input = [user('Fix it'), ...types.map((type) => ({ type, id: type }))];
  expect(await post('', { input })).toMatchObject({ status: 200, model: 'small' });
  expect(mock.calls[1].body.input.flatMap(({ id }) => id ?? [])).toEqual(['function_call_output']);
});

test.each([
  ['reasoning', "'messages.1' : for 'role:assistant' property 'reasoning' is unsupported"],
  [
    'reasoning_content',
    { detail: [{ loc: ['messages', 1, 'reasoning_content'], msg: 'Extra inputs are not permitted' }] },
  ],
])('a chat model that takes no %s in a reply gets none', async (field, message) => {
  const { post } = await gatewayThat(({ body }) => (field in body.messages[1] ? refusal(message) : undefined));
  const messages = [user('Fix it'), { role: 'assistant', content: 'Said.', [field]: 'Hm' }, user('More')];
  expect(await post('', { messages })).toMatchObject({ status: 200, model: 'small' });
});

const budget = (budget_tokens) => ({ type: 'enabled', budget_tokens });
test.each([
  [
    'anthropic',
    { max_tokens: 128000 },
    'max_tokens: 128000 > 64000, which is the maximum allowed',
    { max_tokens: 64000 },
  ],
  [
    'anthropic',
    { max_tokens: 9000, thinking: budget(8999) },
    'max_tokens: 9000 > 8192',
    { max_tokens: 8192, thinking: budget(4096) },
  ],
  [
    'anthropic',
    { max_tokens: 32000, thinking: { type: 'adaptive' } },
    'adaptive thinking is not supported on this model',
    { max_tokens: 32000, thinking: budget(16000) },
  ],
  [
    'anthropic',
    { thinking: { type: 'adaptive' } },
    'adaptive thinking is not supported on this model',
    { max_tokens: 100 },
  ],
  [
    'anthropic',
    { thinking: budget(2000) },
    '"thinking.type.enabled" is not supported. Use "thinking.type.adaptive"',
    { max_tokens: 100, thinking: { type: 'adaptive' } },
  ],
  [
    'anthropic',
    { output_config: { effort: 'max' } },
    'This model does not support the effort parameter.',
    { max_tokens: 100, output_config: {} },
  ],
  [
    'openai-chat',
    { max_tokens: 99999 },
    'max_tokens is too large: 99999. This model supports at most 16384 completion tokens',
    { max_tokens: 16384 },
  ],
  [
    'openai-chat',
    { max_tokens: 99999 },
    'Invalid max_tokens value, the valid range of max_tokens is [1, 8192]',
    { max_tokens: 8192 },
  ],
  ['openai-chat', { max_tokens: 99999 }, 'max_tokens must be at most 64,000', { max_tokens: 64000 }],
  ['openai-chat', { max_tokens: 99999 }, 'max_tokens must be at most 32K', { max_tokens: 32000 }],
  [
    'openai-chat',
    { max_tokens: 50 },
    "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    { max_completion_tokens: 50 },
  ],
  [
    'openai-chat',
    { temperature: 0.2, seed: 1 },
    "Unsupported value: 'temperature' does not support 0.2 with this model.",
    { seed: 1 },
  ],
  [
    'openai-responses',
    { reasoning: { effort: 'ultra', summary: 'auto' } },
    "reasoning.effort: Unsupported value: 'ultra'",
    { reasoning: { summary: 'auto' } },
  ],
])('on %s, %j refused with "%s" becomes %j, and is remembered', async (wire, fields, message, fitted) => {
  const { mock, post } = await gatewayWith({ wire });
  mock.script('small', refusal(message));
  for (const task of ['One', 'Two']) expect(await post(task, fields)).toMatchObject({ status: 200, model: 'small' });
  const settings = mock.calls.map(({ body: { model, messages, input, ...rest } }) => rest);
  expect(settings.slice(1)).toEqual([fitted, fitted]);
});

test('a setting that cannot be dropped goes to a model that takes it, and only such requests do', async () => {
  const { mock, post } = await gatewayThat(({ model, body }) =>
    model === 'small' && body.tool_choice ? refusal("'tool_choice' is not supported with this model") : undefined,
  );
  for (const task of ['One', 'Two']) await post(task, { tool_choice: 'required' });
  await post('Three');
  expect(mock.models()).toEqual(['small', 'backup', 'backup', 'small']);
});

test.each([
  ['is wrong for every model', {}, "Unknown parameter: 'bogus'.", ['small', 'backup', 'big']],
  ['is out of range', { temperature: 9 }, 'temperature: range: 0..1', ['small']],
  ['names its model', { model: 'small', max_tokens: 9000 }, 'max_tokens: 9000 > 8192', ['small']],
])('a request that %s is passed on, and teaches nothing', async (_, fields, message, tried) => {
  const { mock, post } = await gatewayThat(({ body }) => (body.bogus ? refusal(message) : undefined));
  expect(await post('One', { bogus: 1, ...fields })).toMatchObject({ status: 400, error: { message } });
  await post('Two', fields);
  expect(mock.models()).toEqual([...tried, 'small']);
  expect(mock.calls.at(-1).body).toMatchObject(fields);
});

test.each([
  [
    'anthropic',
    { messages: [user('Go'), { role: 'assistant', content: 'x' }, user([{ type: 'tool_result' }])] },
    { text: [] },
  ],
  ['openai-chat', { stop: ['\n'] }, { text: [] }],
  ['openai-chat', {}, { text: [], cut: true }],
])('on %s, an empty answer to %j is normal', async (wire, fields, behaviour) => {
  const { mock, post } = await gatewayWith({ wire });
  mock.always('small', behaviour);
  expect(await post('Go', fields)).toMatchObject({ status: 200, model: 'small' });
});

test('an empty overflow is the model’s fault after a short prompt, and an error after a long one', async () => {
  const raw = JSON.stringify({
    choices: [{ message: { content: '' }, finish_reason: 'model_context_window_exceeded' }],
  });
  const { mock, post } = await gatewayWith();
  for (const model of ['small', 'big']) mock.always(model, { raw });
  expect(await post('Hi')).toMatchObject({ status: 200, model: 'backup' });
  expect((await post('word '.repeat(3000))).error.code).toBe('context_length_exceeded');
});

describe('one caller’s fault blocks nobody else', () => {
  test.each([2, 6])('%i parallel requests that always get 500', async (count) => {
    const { post } = await gatewayThat(({ raw }) => (raw.includes('poison') ? { status: 500 } : undefined), ONE_EACH);
    const poisoned = await Promise.all(Array.from({ length: count }, (_, at) => post(`poison ${at}`)));
    expect(poisoned.map(({ status }) => status)).toEqual(Array(count).fill(503));
    expect([(await post()).model, (await post(T3_TASK)).model]).toEqual(['small', 'big']);
  });

  test.each([
    { status: 403, error: { type: 'permission_error', message: 'Not allowed' } },
    { status: 403, error: { message: 'The project does not have access to model `big`' } },
    { status: 404, error: { type: 'not_found_error', message: 'model: big' } },
  ])('%j for the slow model alone', async (fault) => {
    const { mock, post } = await gatewayWith(ONE_EACH);
    mock.always('big', fault);
    expect((await post(T3_TASK)).status).not.toBe(200);
    expect((await post('Fix it', { model: 'slow' })).model).toBe('small');
    expect((await post()).headers.get('x-tiergate-faults')).toBeNull();
  });

  test.each([
    { status: 429, headers: { 'retry-after': '60' } },
    { status: 429, error: { code: 'insufficient_quota' } },
  ])('%j for one user’s own key', async (fault) => {
    const { mock, post } = await gatewayThat(
      ({ headers }) => (headers.authorization === 'Bearer a' ? fault : undefined),
      {
        ...ONE_EACH,
        main: { apiKeyEnv: undefined, forwardAuth: true },
      },
    );
    const as = (key) => post('Fix it', { headers: { authorization: `Bearer ${key}` } });
    expect((await as('a')).status).not.toBe(200);
    const asked = mock.calls.length;
    await as('a');
    expect([(await as('b')).model, mock.calls.length]).toEqual(['small', asked + 1]);
  });
});

/** A zstd frame of stored blocks, or of blocks that each repeat one byte, with a window of 2 ** windowLog bytes. */
function zstd(blocks, windowLog = 20) {
  const parts = blocks.flatMap((block, at) => {
    const header = Buffer.alloc(3);
    const isRun = typeof block === 'number';
    header.writeUIntLE(
      ((isRun ? block : block.length) << 3) | (isRun ? 2 : 0) | Number(at === blocks.length - 1),
      0,
      3,
    );
    return [header, isRun ? Buffer.from(' ') : block];
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3]), ...parts]);
}

test('a compressed body is unpacked, up to the limit', async () => {
  const { mock, post } = await gatewayWith({ gateway: { maxBodyMiB: 1 } });
  const send = async (encoding, body) => (await post('', { body, headers: { 'content-encoding': encoding } })).status;
  const plain = Buffer.from(JSON.stringify(bodyFor('openai-chat', T3_TASK)));
  for (const [encoding, pack] of Object.entries({ GZIP: gzipSync, deflate: deflateSync, br: brotliCompressSync })) {
    const statuses = [await send(encoding, pack(plain)), await send(encoding, pack(Buffer.alloc(2 << 20)))];
    expect([...statuses, await send(encoding, plain)]).toEqual([200, 413, 400]);
  }
  expect([await send('zstd', zstd([plain])), await send('zstd', plain), await send('lzma', plain)]).toEqual([
    200, 400, 415,
  ]);
  for (const bomb of [zstd(Array(9).fill(1 << 17)), zstd(Array(9999).fill(1)), zstd([plain], 30)])
    expect(await send('zstd', bomb)).toBe(413);
  expect(mock.models()).toEqual(Array(4).fill('big'));
});

test('a compaction is relayed, healed and metered', async () => {
  const { mock, ask, calls } = await gatewayWith({ wire: 'openai-responses' });
  // What it keeps of the conversation is not the model's answer, and is not judged as one.
  const output = [
    { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Fix it.\nConfidence: 10%' }] },
    { type: 'function_call', name: 'write', arguments: '{' },
    { type: 'compaction', encrypted_content: 'x' },
  ];
  const compacted = { id: 'c', object: 'response.compaction', output, usage: { input_tokens: 9, output_tokens: 2 } };
  mock.script('small', { status: 500 }, { raw: JSON.stringify(compacted) });
  expect(await ask.openai.responses.compact({ model: 'auto', input: 'Fix it' })).toEqual(compacted);
  expect(mock.calls[1].url).toBe('/v1/responses/compact');
  expect(await calls()).toMatchObject([{ usage: { input: 9, output: 2 } }]);
});

test.each([404, 501])('a count of tokens that gets %i goes to the next model, or is passed on', async (status) => {
  const { mock, ask } = await gatewayWith({ wire: 'anthropic' });
  const count = () => ask.anthropic.messages.countTokens({ model: 'auto', messages: [user('Hi')] });
  mock.always('small', { status });
  expect(await count()).toEqual({ input_tokens: 42 });
  for (const model of ['backup', 'big']) mock.always(model, { status });
  await expect(count()).rejects.toMatchObject({ status });
});

test('a key is hidden in headers, and however an error spells it', async () => {
  const key = 'sk-ab/cd+0123456789';
  const { mock, post } = await gatewayWith({ env: { MAIN_KEY: key } });
  const spellings = [
    key.replace('/', '\\/'),
    key.replace('/', '\\\\\\/'),
    key.replace('+', '\\u002B'),
    encodeURIComponent(key),
  ];
  const headers = { 'x-echo': `Bearer ${key}`, 'request-id': 'r1' };
  mock.script('small', { status: 400, headers, raw: `{"error":{"message":"${spellings.join(' ')}"}}` }, { headers });
  const replies = [await post(), await post()];
  expect(replies[0].error.message).toBe('[key] [key] [key] [key]');
  for (const reply of replies)
    expect([reply.headers.get('x-echo'), reply.headers.get('request-id')]).toEqual([null, 'r1']);
});
