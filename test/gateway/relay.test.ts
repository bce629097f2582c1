import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { bodyFor, gatewayWith, KEY, mockProvider, skipWaits, WIRES } from './harness.js';
import { USAGE } from './mock-provider.js';
import { MOCK_WIRES } from './mock-wires.js';

describe.each(WIRES)('%s', (wire) => {
  test('changes nothing in a request but its model', async () => {
    const { mock, post } = await gatewayWith({ wire });
    const body = `{ "future": {"model": "auto", "2": 1.0, "1": 12345678901234567890},\n "model":"auto", "messages": [
      {"role":"assistant","content":[{"type":"thinking","thinking":"嗯 \\u4e2d","signature":"c2ln"}]},
      {"role":"user","content":[{"type":"text","text":"\\"model\\":\\"auto\\"","cache_control":{"type":"ephemeral"}}]}]}`;
    const headers = { 'anthropic-beta': 'a,b', 'openai-beta': 'c', cookie: 'secret', authorization: 'Bearer mine' };
    await post('', { body, headers });
    const [call] = mock.calls;
    expect(call.raw).toBe(body.replace(' "model":"auto"', ' "model":"small"'));
    expect(call.headers).toMatchObject({ 'anthropic-beta': 'a,b', 'openai-beta': 'c' });
    expect(call.headers.authorization ?? `Bearer ${call.headers['x-api-key']}`).toBe(`Bearer ${KEY}`);
    expect(call.headers.cookie).toBeUndefined();
  });

  test('changes nothing in an answer, however its stream is cut into chunks', async () => {
    const { mock, post } = await gatewayWith({ wire });
    const answer = { model: 'small', pieces: ['你好', '，"error": "😀"'], usage: USAGE };
    const toolCall = { name: 'write', arguments: '{"text":"世界"}' };
    const stream = Object.values(MOCK_WIRES[wire].stream({ ...answer, toolCall }, {}))
      .flat()
      .join('');
    const bytes = Buffer.from(stream.replaceAll('\n', '\r\n'));
    const pieces = Array.from({ length: Math.ceil(bytes.length / 7) }, (_, at) => bytes.subarray(at * 7, at * 7 + 7));
    const whole = JSON.stringify({ ...MOCK_WIRES[wire].whole(answer), future: [1] }, null, 1);
    mock.script('small', { raw: pieces }, { raw: whole, headers: { 'anthropic-ratelimit-unified-status': 'allowed' } });
    expect((await post('Hello', { stream: true })).raw).toBe(stream);
    const reply = await post('Hello');
    expect([reply.raw, reply.headers.get('anthropic-ratelimit-unified-status')]).toEqual([whole, 'allowed']);
  });

  test('meters every call exactly, the cache and discarded answers included', async () => {
    const prices = { small: { input: 1, output: 10, cacheRead: 0.1 } };
    const { mock, post, get, calls } = await gatewayWith({ wire, prices });
    mock.script('small', { toolCall: { name: 'write', arguments: '{' } });
    await post('A purple plan', { task: 'one' });
    await post('A purple plan', { task: 'one', stream: true });
    expect((await (await get('/v1/tasks/one')).json()).usd).toBeCloseTo(3 * 69e-6, 12);
    const metrics = await (await get('/metrics')).text();
    expect(metrics).toContain('tiergate_tokens_total{tier="T1",model="main/small",kind="cache_read"} 270');
    const entries = await calls();
    expect(entries).toMatchObject([
      { task: 'one', usage: { input: 20, output: 10, cacheRead: 180 }, faults: [{ fault: 'format' }], degraded: true },
      { task: 'one', usage: USAGE, usd: 69e-6, outcome: 'ok', gear: 'fast', model: 'main/small', wire },
    ]);
    expect(JSON.stringify(entries)).not.toMatch(/purple|estimated/);
  });

  test.each([false, true])('a client that hangs up cancels the call upstream (stream: %s)', async (stream) => {
    const { mock, post, calls } = await gatewayWith({ wire });
    mock.always('small', { fail: 'hang', after: 2 });
    const hangUp = new AbortController();
    const posting = post('Write', { stream, signal: hangUp.signal }).catch((error) => error.name);
    await vi.waitFor(() => expect(mock.calls).toHaveLength(1));
    hangUp.abort();
    expect(await posting).toBe('AbortError');
    await vi.waitFor(() => expect(mock.calls[0].response.destroyed).toBe(true));
    expect(await calls()).toMatchObject([{ outcome: 'cancelled' }]);
    expect(mock.calls).toHaveLength(1);
  });
});

test.each([false, true])("Anthropic's compactions and hourly cache are metered (stream: %s)", async (stream) => {
  const prices = { small: { input: 1e6, output: 0, cacheWrite: 2e6, cacheWriteHourly: 3e6 } };
  const { mock, post, calls } = await gatewayWith({ wire: 'anthropic', prices });
  const cached = { cache_creation_input_tokens: 30, cache_creation: { ephemeral_1h_input_tokens: 20 } };
  const usage = { input_tokens: 1, output_tokens: 2, ...cached };
  const iterations = [
    { type: 'compaction', input_tokens: 100, output_tokens: 7 },
    { type: 'message', ...usage },
  ];
  const content = [{ type: 'compaction', content: 'So far' }];
  const events = [
    { type: 'message_start', message: { usage } },
    { type: 'content_block_start', content_block: content[0] },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 2, iterations } },
    { type: 'message_stop' },
  ].map((event) => `data: ${JSON.stringify(event)}\n\n`);
  mock.script('small', { raw: stream ? events : JSON.stringify({ content, usage: { ...usage, iterations } }) });
  await post('Fix it', { stream });
  expect(await calls()).toMatchObject([{ usage: { input: 101, output: 9, cacheWrite: 30 }, usd: 101 + 20 + 60 }]);
});

test('memory does not grow with the requests that were served', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const { post } = await gatewayWith({ mock: await mockProvider({ record: false }) });
  const heapAfter = async (name) => {
    const context = `<system-reminder>${'x'.repeat(500_000)}</system-reminder>`;
    for (let call = 0; call < 40; call++) await post(`${context}Fix the typo on page ${name}${call}`);
    collect();
    return process.memoryUsage().heapUsed;
  };
  const before = await heapAfter('a');
  expect((await heapAfter('b')) - before).toBeLessThan(10e6);
});

test('text is relayed as it comes, not when the stream ends', async () => {
  const { mock, url } = await gatewayWith();
  mock.script('small', { text: ['Early'], fail: 'hang', after: 1 });
  const body = JSON.stringify(bodyFor('openai-chat', 'Write', { stream: true }));
  const reader = (await fetch(`${url}/v1/chat/completions`, { method: 'POST', body })).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toContain('Early');
  await reader.cancel();
});

test('the usage chunk reaches only a client that asked for it', async () => {
  const { post } = await gatewayWith();
  expect((await post('Hi', { stream: true })).raw).not.toContain('"usage"');
  expect((await post('Hi', { stream: true, stream_options: { include_usage: true } })).raw).toContain('"usage"');
});

test('a client that does not read holds the provider back, and is not taken for an idle stream', async () => {
  skipWaits();
  const { mock, url } = await gatewayWith({ routing: { timeouts: { fastIdleMs: 300 } }, gateway: { maxBodyMiB: 64 } });
  mock.script('small', { text: Array(400).fill('x'.repeat(100_000)) });
  const body = JSON.stringify(bodyFor('openai-chat', 'Write', { stream: true }));
  const response = await new Promise((resolve) =>
    httpRequest(`${url}/v1/chat/completions`, { method: 'POST' }, resolve).end(body),
  );
  await sleep(500);
  expect(mock.calls[0].response.writableEnded).toBe(false);
  let tail = '';
  for await (const chunk of response) tail = (tail + chunk).slice(-100);
  expect(tail).toContain('[DONE]');
});

test('a tool call that takes long to write keeps the client waiting with comments', async () => {
  skipWaits();
  const { mock, post } = await gatewayWith({ routing: { timeouts: { holdMs: 30 } } });
  mock.script('small', { toolCall: { name: 'write', arguments: '{"a":1}' }, paceMs: 40 });
  expect((await post('Write', { stream: true })).raw).toMatch(/^: working\n\n.*"write".*\[DONE\]/s);
});

test('count_tokens goes to the model that the call would, and leaves no trace', async () => {
  const { mock, ask, calls } = await gatewayWith({ wire: 'anthropic' });
  mock.script('small', { status: 500 });
  const body = { model: 'auto', messages: [{ role: 'user', content: 'Hi' }] };
  expect(await ask.anthropic.messages.countTokens(body, { query: { beta: true } })).toEqual({ input_tokens: 42 });
  expect(mock.calls.at(-1)).toMatchObject({ url: '/v1/messages/count_tokens?beta=true', model: 'backup' });
  expect(await calls()).toEqual([]);
});

test('both SDKs can list the models', async () => {
  const { ask } = await gatewayWith();
  for (const sdk of [ask.openai, ask.anthropic]) {
    expect((await sdk.models.list()).data.map(({ id }) => id)).toEqual(['auto', 'fast', 'slow']);
  }
});

test.each([
  ['{"model": ', 400, /not a JSON object/],
  ['[]', 400, /not a JSON object/],
  [Buffer.from([0x7b, 0xb2, 0xbf, 0x7d]), 400, /not UTF-8/],
  ['{"model": "fsat"}', 404, /"fsat".*auto, fast, slow/],
  ['{"model": 7}', 400, /must be a string/],
])('refuses the body %s', async (body, status, message) => {
  const { mock, post } = await gatewayWith();
  expect(await post('', { body })).toMatchObject({ status, error: { message: expect.stringMatching(message) } });
  expect(mock.calls).toEqual([]);
});

test('refuses more words than it will grade', async () => {
  const { post } = await gatewayWith();
  expect((await post(['a '.repeat(2e6), 'b '.repeat(1e6)])).error.code).toBe('context_length_exceeded');
});

test('takes a body with a BOM, and sends it on without', async () => {
  const { post } = await gatewayWith();
  expect((await post('', { body: `\uFEFF${JSON.stringify(bodyFor('openai-chat', 'Hi'))}` })).model).toBe('small');
});

test('a provider that is not on loopback is reached through HTTP_PROXY', async () => {
  const mock = await mockProvider();
  const { port } = new URL(mock.url);
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(port), '127.0.0.1'), socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  // The mock's own address, in a spelling that the gateway does not take for loopback.
  const main = { baseUrl: `http://[::ffff:127.0.0.1]:${port}/v1` };
  const { post } = await gatewayWith({ mock, main, env: { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` } });
  expect([(await post()).model, tunnels.length]).toEqual(['small', 1]);
});
