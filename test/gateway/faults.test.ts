import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createRouter } from '../../src/gateway/index.js';
import { scratch } from '../support/cli.js';
import { bodyFor, gatewayWith, hold, mockProvider, modelsFor, skipWaits, T3_TASK, WIRES } from './harness.js';

const BROKEN_CALL = { toolCall: { name: 'write', arguments: '{"path": "a.ts", "text": "unfini' } };
const GOOD_CALL = { toolCall: { name: 'write', arguments: '{"path":"a.ts"}' } };
const SCHEMA = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const QUICK = { timeouts: { fastFirstTokenMs: 250, silentMs: 100, fastIdleMs: 250 } };

describe.each(WIRES.flatMap((wire) => [false, true].map((stream) => ({ wire, stream }))))(
  'the official SDK on $wire, stream: $stream',
  ({ wire, stream }) => {
    test('gets text and a tool call', async () => {
      const { mock, ask } = await gatewayWith({ wire });
      mock.script('small', { text: 'I will write it.', ...GOOD_CALL });
      expect(await ask('Fix it', { stream })).toEqual({ text: 'I will write it.', tools: [{ path: 'a.ts' }] });
    });

    test.each([
      ['a 500', { status: 500 }],
      ['an overload', { status: 529, error: { type: 'overloaded_error', message: 'Overloaded' } }],
      ['a reset connection', { fail: 'reset' }],
      ['an error event after a 200', { fail: 'error-event' }],
      ['a clean close before content', { fail: 'close' }],
      ['an empty 200', { raw: '' }],
      ['an HTML page', { raw: '<html>Bad gateway</html>' }],
    ])('heals %s: a retry, the backup, then slow', async (_, fault) => {
      const { mock, ask } = await gatewayWith({ wire });
      mock.always('small', fault);
      mock.always('backup', fault);
      expect((await ask('Fix it', { stream })).text).toBe('Answer from big.');
      expect(mock.models()).toEqual(['small', 'small', 'backup', 'backup', 'big']);
    });

    test('leaves a model that never answers, and hangs up on it', async () => {
      skipWaits();
      const { mock, ask } = await gatewayWith({ wire, routing: QUICK });
      mock.always('small', { fail: 'hang' });
      expect((await ask('Fix it', { stream })).text).toBe('Answer from backup.');
      expect(mock.models()).toEqual(['small', 'small', 'backup']);
      await vi.waitFor(() => expect(mock.calls.filter(({ response }) => !response.destroyed)).toEqual([]));
    });

    test('rests a rate-limited model, for later calls too', async () => {
      const { mock, ask } = await gatewayWith({ wire });
      mock.script('small', { status: 429, headers: { 'retry-after': '7' } });
      await ask('One task', { stream });
      await ask('Another task', { stream });
      expect(mock.models()).toEqual(['small', 'backup', 'backup']);
    });

    test.each([
      ['a bad key', { status: 401 }],
      ['an empty quota', { status: 429, error: { type: 'insufficient_quota' } }],
      ['a quota that is a 403', { status: 403, error: { code: 'insufficient_user_quota' } }],
      ['a spend cap', { status: 429, error: { details: { error_code: 'enforced_spend_limit_reached' } } }],
    ])('skips the whole provider after %s', async (_, fault) => {
      const { mock, ask } = await gatewayWith({ wire });
      mock.script('small', fault);
      await ask('One task', { stream });
      await ask('Another task', { stream, model: 'slow' });
      expect(mock.models()).toEqual(['small', 'backup', 'backup']);
    });

    test('asks again, more tightly, after a broken tool call', async () => {
      const { mock, ask } = await gatewayWith({ wire });
      mock.script('small', BROKEN_CALL, GOOD_CALL);
      expect((await ask('Fix it', { stream })).tools).toEqual([{ path: 'a.ts' }]);
      expect(mock.calls.map(({ raw }) => raw.includes('must be complete, valid'))).toEqual([false, true]);
    });

    test('never passes on a tool call that the token limit cut', async () => {
      const { mock, ask } = await gatewayWith({ wire });
      for (const model of ['small', 'big']) mock.always(model, { ...BROKEN_CALL, cut: true });
      await expect(ask('Fix it', { stream })).rejects.toMatchObject({ status: 502 });
      expect(mock.models()).toEqual(['small', 'small', 'big', 'big']);
    });

    test('takes an overflow to a larger model, and then passes it on', async () => {
      const { mock, ask } = await gatewayWith({ wire });
      const overflow = { status: 400, error: { message: 'prompt is too long: 9 tokens > 8 maximum' } };
      mock.always('small', overflow);
      expect((await ask('ok continue', { stream })).text).toBe('Answer from big.');
      mock.always('big', overflow);
      await expect(ask('Another task', { stream })).rejects.toThrow(/400.*prompt is too long: 9 tokens/);
      expect(mock.models()).toEqual(['small', 'big', 'small', 'big']);
    });

    test('passes any other 4xx on unchanged, at once', async () => {
      const { mock, post } = await gatewayWith({ wire });
      const raw =
        '{"type":"error", "error":{"type":"invalid_request_error","message":"messages: roles must alternate"}}';
      mock.script('small', { status: 400, raw, headers: { 'request-id': 'req_1' } });
      const reply = await post('Fix it', { stream });
      expect([reply.status, reply.raw, reply.headers.get('request-id')]).toEqual([400, raw, 'req_1']);
      expect(mock.models()).toEqual(['small']);
    });

    test('pauses a T3 task when slow is down, and lets a lower tier degrade', async () => {
      const { mock, ask, post } = await gatewayWith({ wire });
      mock.always('big', { status: 503 });
      await expect(ask(T3_TASK, { stream, model: 'fast' })).rejects.toThrow(/503.*paused.*T3/);
      expect(mock.models()).toEqual(['big', 'big', 'big']);
      const reply = await post('Fix it', { stream, model: 'slow' });
      expect([reply.status, reply.gear]).toEqual([200, 'fast']);
      expect(reply.headers.get('x-tiergate-degraded')).toMatch(/no slow model/);
    });
  },
);

describe.each(WIRES)('on %s', (wire) => {
  const TEXT = ['First sentence. ', 'Second ', 'one is ', 'cut short.'];

  test.each(['reset', 'close', 'hang', 'error-event'])('a stream broken by %s ends in an error event', async (fail) => {
    skipWaits();
    const { mock, ask, post, calls } = await gatewayWith({ wire, routing: QUICK });
    mock.always('small', { text: TEXT, fail, after: 3 });
    await expect(ask('Fix it', { stream: true })).rejects.toThrow(/incomplete/);
    const { raw } = await post('Another task', { stream: true });
    const last = JSON.parse(raw.trim().split('data: ').at(-1));
    expect(last.error).toMatchObject({ code: 'incomplete', incomplete: true, partial: 'First sentence.' });
    expect(raw).not.toMatch(/\[DONE\]|"finish_reason":"|end_turn|message_stop|response\.completed/);
    expect(mock.models()).toEqual(['small', 'small']);
    expect(await calls()).toMatchObject(Array(2).fill({ outcome: 'incomplete', estimated: true }));
  });

  test('a tool call that breaks off is healed unseen, or after text never shown', async () => {
    const { mock, ask, post } = await gatewayWith({ wire });
    mock.script('small', { ...GOOD_CALL, fail: 'close', after: 3 }, GOOD_CALL, { text: ['Writing.'], ...BROKEN_CALL });
    expect((await ask('Fix it', { stream: true })).tools).toEqual([{ path: 'a.ts' }]);
    const { raw } = await post('Fix it', { stream: true });
    expect(raw).toMatch(/Writing\..*"incomplete":true/s);
    expect(raw).not.toMatch(/"write"|a\.ts/);
  });

  test('an answer against its schema is asked for again, or ends a stream in an error', async () => {
    const { mock, ask } = await gatewayWith({ wire });
    mock.script('small', { text: '{"n": "one"}' }, { text: '{"n": 1}' }, { text: '{"m": 1}' });
    expect((await ask('Count', { schema: SCHEMA })).text).toBe('{"n": 1}');
    expect(mock.calls[1].raw).toContain('breaks its schema at #/n');
    await expect(ask('Count again', { schema: SCHEMA, stream: true })).rejects.toThrow(/breaks its schema/);
  });

  test('a long healthy stream is neither cut nor retried', async () => {
    skipWaits();
    const { mock, ask } = await gatewayWith({
      wire,
      routing: { timeouts: { fastFirstTokenMs: 400, fastIdleMs: 400 } },
    });
    mock.script('small', { text: Array(20).fill('x'), paceMs: 25 });
    expect((await ask('Write', { stream: true })).text).toBe('x'.repeat(20));
    expect(mock.models()).toEqual(['small']);
  });

  test('a slow model may fall silent for longer than a fast one', async () => {
    skipWaits();
    const { mock, ask } = await gatewayWith({ wire, routing: { timeouts: { fastFirstTokenMs: 1, fastIdleMs: 1 } } });
    mock.script('big', { text: ['a', 'b'], delayMs: 100, paceMs: 100 });
    expect((await ask(T3_TASK, { stream: true })).text).toBe('ab');
    expect(mock.models()).toEqual(['big']);
  });

  test('an answer that ends at the token limit is passed on as such', async () => {
    const { mock, post } = await gatewayWith({ wire });
    mock.script('small', { cut: true });
    expect((await post('Write', { stream: true })).raw).toMatch(/"length"|max_tokens|response\.incomplete/);
    expect(mock.calls).toHaveLength(1);
  });

  test('a fast answer that doubts itself is redone on slow, with no retry', async () => {
    const { mock, ask } = await gatewayWith({ wire });
    mock.script('small', { text: 'Perhaps 4.\n置信度：40%' }, { text: 'It is 4.\nConfidence: 0.9' });
    expect((await ask('Add')).text).toBe('Answer from big.');
    expect((await ask('Add more')).text).toMatch(/^It is 4/);
    expect(mock.models()).toEqual(['small', 'big', 'small']);
  });
});

test('low logprobs escalate, and the doubted answer is kept if slow is down', async () => {
  const { mock, post } = await gatewayWith();
  mock.always('small', { logprob: -1 });
  expect((await post('Add')).model).toBe('big');
  mock.always('big', { status: 500 });
  const reply = await post('Add more');
  expect([reply.status, reply.model]).toEqual([200, 'small']);
  expect(reply.headers.get('x-tiergate-degraded')).toMatch(/low confidence/);
});

test.each(['insufficient_system_resource', 'network_error'])('the finish reason %s is a fault', async (reason) => {
  const { mock, post } = await gatewayWith();
  const whole = JSON.stringify({ choices: [{ message: { content: 'Half' }, finish_reason: reason }] });
  const events = [{ delta: { content: 'Whole. Half' } }, { delta: {}, finish_reason: reason }];
  const stream = events.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  mock.script('small', { raw: whole }, {}, { raw: [...stream, 'data: [DONE]\n\n'] });
  expect((await post()).raw).toContain('Answer from small.');
  const { raw } = await post('Fix it', { stream: true });
  expect(raw).toMatch(/"partial":"Whole\."\}\}\n\n$/);
  expect(raw).not.toContain('finish_reason');
});

test('a call that is begun and never finished does not reach the client in a completed response', async () => {
  const { mock, post } = await gatewayWith({ wire: 'openai-responses' });
  const item = { type: 'function_call', call_id: 'call_0', name: 'write', arguments: '' };
  const events = [
    { type: 'response.output_item.added', output_index: 0, item },
    { type: 'response.function_call_arguments.delta', output_index: 0, delta: '{"path": "cut' },
    { type: 'response.completed', response: { output: [] } },
  ];
  mock.script('small', { raw: events.map((event) => `data: ${JSON.stringify(event)}\n\n`) });
  expect((await post('Fix it', { stream: true })).headers.get('x-tiergate-faults')).toBe('format');
});

test('a stream of nothing but pings is given up in the end', async () => {
  skipWaits();
  const { mock, post } = await gatewayWith({ routing: { timeouts: { unstreamedMs: 50 } } });
  const content = 'data: {"choices":[{"delta":{"content":"Hm"}}]}\n\n';
  mock.script('small', { raw: [content, ...Array(2000).fill(': keep-alive\n\n')], paceMs: 10 });
  expect((await post('Fix it', { stream: true })).raw).toContain('nothing but pings for 50 ms');
});

test('a provider that refuses a long request before reading it is heard', async () => {
  const hasty = createServer((_, response) => response.writeHead(429, { 'retry-after': '60' }).end('{}'));
  await once(hasty.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hasty.close());
  const { post } = await gatewayWith({ main: { baseUrl: `http://127.0.0.1:${hasty.address().port}` } });
  const reply = await post('', { messages: [{ role: 'tool', content: 'word '.repeat(2e6) }] });
  expect([reply.model, reply.headers.get('x-tiergate-faults')]).toEqual(['backup', 'rate-limit']);
});

test('a strict tool is held to its schema', async () => {
  const { mock, post } = await gatewayWith();
  mock.script('small', GOOD_CALL, { toolCall: { name: 'write', arguments: '{"n":1}' } });
  const tools = [{ type: 'function', function: { name: 'write', strict: true, parameters: SCHEMA } }];
  expect((await post('Fix it', { tools })).headers.get('x-tiergate-faults')).toBe('format');
});

test('a long unstreamed answer from a live model is waited for', async () => {
  const { mock, post } = await gatewayWith({ routing: { timeouts: { silentMs: 50 } } });
  const { until, release } = hold();
  mock.script('small', { until, text: 'Long.' });
  const posted = post('Write an essay');
  await expect.poll(() => mock.calls[1]?.response.writableEnded, { interval: 5 }).toBe(true);
  release();
  expect((await posted).raw).toContain('Long.');
  expect(mock.calls.map(({ body }) => body.messages[0].content)).toEqual(['Write an essay', 'ping']);
});

test('an unstreamed answer is not cut even when its model is too busy for a ping', async () => {
  const { mock, post } = await gatewayWith({ routing: { timeouts: { silentMs: 20, fastFirstTokenMs: 20 } } });
  const { until, release } = hold();
  mock.script('small', { until, text: 'Long.' });
  for (const model of ['small', 'backup', 'big']) mock.always(model, { fail: 'hang' });
  const posted = post('Write an essay');
  await expect.poll(mock.models, { interval: 5 }).toContain('backup');
  release();
  expect((await posted).raw).toContain('Long.');
});

test('when all are rate-limited the client is told how long to wait', async () => {
  const { mock, post } = await gatewayWith();
  for (const model of ['small', 'backup', 'big']) mock.always(model, { status: 429, headers: { 'retry-after': '70' } });
  for (const reply of [await post('One'), await post('Two')]) {
    expect(reply.status).toBe(429);
    expect(Number(reply.headers.get('retry-after'))).toBeGreaterThan(60);
  }
  expect(mock.models()).toEqual(['small', 'backup', 'big']);
});

test('a short rate limit is waited out, and no sooner than asked', async () => {
  skipWaits();
  const { mock, post } = await gatewayWith();
  mock.script('big', { status: 429, headers: { 'retry-after-ms': '200' } });
  expect((await post(T3_TASK)).status).toBe(200);
  expect(mock.calls[1].at - mock.calls[0].at).toBeGreaterThanOrEqual(200);
});

test('once it has spent its retries, the SDK is told not to add its own', async () => {
  const { mock, ask } = await gatewayWith();
  for (const model of ['small', 'backup', 'big']) mock.always(model, { status: 500 });
  const asking = ask.openai.chat.completions.create({ model: 'auto', messages: [] }, { maxRetries: 2 });
  await expect(asking).rejects.toMatchObject({ status: 503, code: 'models_unavailable' });
  expect(mock.calls).toHaveLength(7);
});

test('100 tasks of 100 calls all succeed while 30% of the primary fails', async () => {
  const faults = [{ status: 500 }, { status: 529 }, { fail: 'reset' }, { fail: 'error-event' }, { fail: 'close' }];
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  let failed = 0;
  const decide = ({ model, body }) => {
    if (model !== 'small' || random() >= 0.3) return { text: [body.user] };
    return faults[failed++ % faults.length];
  };
  const mock = await mockProvider({ decide, record: false });
  const router = await createRouter({
    cwd: scratch(),
    models: modelsFor(mock),
    env: { MAIN_KEY: 'k' },
    log: { write() {} },
  });
  const runTask = async (task) => {
    for (let call = 0; call < 100; call++) {
      const [user, stream] = [`<${task}/${call}>`, call % 2 === 0];
      const response = await router.call('openai-chat', bodyFor('openai-chat', 'Fix it', { user, stream }), { task });
      const raw = await response.text();
      const whole = raw.split(user).length === 2 && raw.includes('"finish_reason":"stop"') && !raw.includes('"error"');
      if (response.status !== 200 || !whole) throw new Error(`${user} got ${response.status} ${raw}`);
    }
  };
  await Promise.all(Array.from({ length: 100 }, (_, task) => runTask(`task-${task}`)));
  await router.close();
  expect(failed).toBeGreaterThan(10);
});

test('a tool call that ran past the context window goes to a larger model, and never to the client', async () => {
  const { mock, post } = await gatewayWith({ wire: 'anthropic' });
  const content = [{ type: 'tool_use', name: 'write', input: { path: 'a.ts' } }];
  const raw = JSON.stringify({ content, stop_reason: 'model_context_window_exceeded' });
  for (const model of ['small', 'big']) mock.always(model, { raw });
  expect(await post()).toMatchObject({ status: 400, error: { code: 'context_length_exceeded' } });
  expect(mock.models()).toEqual(['small', 'big']);
});
