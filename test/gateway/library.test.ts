import { expect, onTestFinished, test, vi } from 'vitest';
import { createRouter } from '../../src/gateway/index.js';
import { scratch } from '../support/cli.js';
import { asker, bodyFor, KEY, mockProvider, modelsFor, WIRES } from './harness.js';
import { USAGE } from './mock-provider.js';
import { MOCK_WIRES } from './mock-wires.js';

async function routerOn(wire = 'openai-chat', routing = {}) {
  const mock = await mockProvider();
  const models = modelsFor(mock, { wire, routing });
  const router = await createRouter({ cwd: scratch(), models, env: { MAIN_KEY: KEY }, log: { write() {} } });
  onTestFinished(() => router.close());
  return { mock, router, call: (fields, options) => router.call(wire, bodyFor(wire, 'Fix it', fields), options) };
}

test.each(WIRES)("router.fetch serves as the SDK's fetch on %s", async (wire) => {
  const { mock, router } = await routerOn(wire);
  mock.always('small', { status: 500 });
  const ask = asker('http://127.0.0.1:1', wire, { fetch: router.fetch });
  for (const stream of [false, true]) expect((await ask('Fix it', { stream })).text).toBe('Answer from backup.');
});

test.each([false, true])(
  "an answer that fails the caller's check is escalated at once (stream: %s)",
  async (stream) => {
    const { mock, router, call } = await routerOn();
    const response = await call({ stream }, { task: '任务', check: async ({ text }) => text.includes('big') });
    expect(await response.text()).not.toContain('small');
    expect(mock.models()).toEqual(['small', 'big']);
    expect(await router.task('任务')).toMatchObject({ gear: 'slow' });
    expect((await call({ stream }, { check: () => false })).status).toBe(502);
  },
);

test.each(WIRES)('wherever a stream on %s is cut, the SDK gets all of it or an error of the gateway', async (wire) => {
  const { mock, router } = await routerOn(wire, { breaker: { inARow: 9999, failureRate: 1 } });
  const ask = asker('http://127.0.0.1:1', wire, { fetch: router.fetch });
  const answer = {
    model: 'small',
    pieces: ['第一句。', 'Then "more".'],
    toolCall: { name: 'w', arguments: '{"a":1}' },
  };
  const parts = MOCK_WIRES[wire].stream({ ...answer, usage: USAGE }, {});
  const bytes = Buffer.from(Object.values(parts).flat().join(''));
  mock.always('small', { raw: [bytes] });
  for (let end = bytes.length; end > 0; end -= 23) {
    mock.script('small', { raw: [bytes.subarray(0, end)] });
    const outcome = await ask(`Task ${end}`, { stream: true }).catch((error) => error.message);
    if (typeof outcome === 'string') expect(outcome).toContain('The answer is incomplete');
    else expect(outcome).toEqual({ text: answer.pieces.join(''), tools: [{ a: 1 }] });
  }
});

test('a check that throws rejects the call', async () => {
  const { call } = await routerOn();
  await expect(call({}, { check: () => Promise.reject(new Error('oops')) })).rejects.toThrow('oops');
});

test('an abort, or a body that is cancelled, cancels the call upstream', async () => {
  const { mock, call } = await routerOn();
  mock.always('small', { fail: 'hang', after: 1 });
  await (await call({ stream: true })).body.cancel();
  await expect(call({}, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({ name: 'AbortError' });
  await vi.waitFor(() => expect(mock.calls.map(({ response }) => response.destroyed)).toEqual([true, true]));
});
