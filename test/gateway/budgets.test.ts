import { expect, test } from 'vitest';
import { bodyFor, gatewayWith, hold, ledgerIn, movableClock, skipWaits, T3_TASK } from './harness.js';

const MODELS = ['small', 'backup', 'big'];
const tier = (value) => ({ headers: { 'x-tiergate-tier': value } });

test('a breaker opens, spares later calls, and closes after one low-risk probe', async () => {
  const { mock, post, get, close, cwd } = await gatewayWith();
  const skip = movableClock();
  mock.always('small', { status: 500 });
  for (let task = 0; task < 5; task++) await post(`Task ${task}`);
  // Five calls open it, and one ping confirms that.
  expect(mock.models().filter((model) => model === 'small')).toHaveLength(6);
  expect(await (await get('/metrics')).text()).toContain('tiergate_breaker_state{model="main/small"} 2');

  skip(30_000);
  const { until, release } = hold();
  mock.always('small', { until });
  expect((await post('A riskier task', tier('T2'))).model).toBe('backup');
  const before = mock.calls.length;
  const posted = Promise.all([1, 2, 3, 4].map((task) => post(`Later ${task}`)));
  await expect.poll(() => mock.calls.length, { interval: 5 }).toBe(before + 4);
  release();
  const replies = await posted;
  expect(replies.map(({ model }) => model).sort()).toEqual(['backup', 'backup', 'backup', 'small']);
  expect((await post('The last task')).model).toBe('small');
  await close();
  const changes = (await ledgerIn(cwd)).filter(({ kind }) => kind === 'breaker');
  expect(changes.map(({ state }) => state)).toEqual(['open', 'half-open', 'closed']);
});

test('an open breaker spends no budget, and a gear with only T3 traffic recovers', async () => {
  const { mock, post, get } = await gatewayWith({ routing: { breaker: { inARow: 2 } } });
  const skip = movableClock();
  mock.script('big', ...Array(3).fill({ status: 500 }));
  for (let call = 0; call < 10; call++) expect((await post(T3_TASK, { task: 'one' })).error.code).toBe('task_paused');
  expect(await (await get('/v1/tasks/one')).json()).toMatchObject({ failures: 2, paused: false });
  skip(30_000);
  expect((await post(T3_TASK, { task: 'one' })).model).toBe('big');
});

test('a task pauses after 8 failures with no success, alone, and resumes', async () => {
  const { mock, post, get } = await gatewayWith();
  const task = encodeURIComponent('a b/c');
  for (const model of MODELS) mock.always(model, { status: 500 });
  await post('Fix it', { task: 'a b/c' });
  for (const reply of [await post('Fix it', { task: 'a b/c' }), await post('Fix it', { task: 'a b/c' })]) {
    expect(reply).toMatchObject({ status: 503, error: { code: 'task_paused' } });
    expect(reply.error.message).toContain(`/v1/tasks/${task}/resume`);
  }
  expect(mock.calls).toHaveLength(8);
  for (const model of MODELS) mock.always(model, undefined);
  expect((await post('Another task')).status).toBe(200);
  expect(await (await get(`/v1/tasks/${task}/resume`, { method: 'POST' })).json()).toMatchObject({ paused: false });
  expect((await post('Fix it', { task: 'a b/c' })).status).toBe(200);
});

test('a long task that keeps healing is never stopped', async () => {
  const { mock, post } = await gatewayWith();
  mock.script('small', ...Array.from({ length: 90 }, (_, call) => (call % 3 ? {} : { status: 500 })));
  for (let call = 0; call < 60; call++) expect(await post()).toMatchObject({ status: 200, model: 'small' });
});

test('a task that has spent its money pauses', async () => {
  const { post, get } = await gatewayWith({
    prices: Object.fromEntries(MODELS.map((model) => [model, { input: 1e4, output: 0 }])),
    routing: { tasks: { maxUsd: 2 } },
  });
  const statuses = [];
  for (let call = 0; call < 3; call++) statuses.push((await post('Fix it', { task: 'one' })).status);
  expect(statuses).toEqual([200, 200, 403]);
  expect(await (await get('/v1/tasks/one')).json()).toMatchObject({ paused: true, usd: 2 });
});

test('a limit on spend is refused while a model has no price', async () => {
  const settings = { prices: { small: { input: 0, output: 0 } }, routing: { tasks: { maxUsd: 2 } } };
  await expect(gatewayWith(settings)).rejects.toThrow(/maxUsd.*no price is known for backup, big/);
});

test.each([2, 3, 4, 8, 30].flatMap((calls) => [1, 2].map((dead) => [calls, dead])))(
  '%i parallel calls of one task are all answered while %i models are down',
  async (calls, dead) => {
    skipWaits();
    const { mock, post } = await gatewayWith();
    for (const model of MODELS.slice(0, dead)) mock.always(model, { status: 529, delayMs: 60 });
    const replies = await Promise.all(Array.from({ length: calls }, () => post('Fix it', { task: 'one' })));
    expect(replies.map(({ model }) => model)).toEqual(Array(calls).fill(MODELS[dead]));
  },
);

test('a model that hangs costs later calls no wait, once its breaker is open', async () => {
  skipWaits();
  const { mock, post } = await gatewayWith({ routing: { timeouts: { fastFirstTokenMs: 200 } } });
  mock.always('small', { fail: 'hang' });
  await Promise.all([1, 2, 3, 4, 5].map((task) => post(`Task ${task}`, { stream: true })));
  const reply = await post('A later task', { stream: true });
  expect([reply.model, reply.headers.get('x-tiergate-faults')]).toEqual(['backup', null]);
});

test("calls queue for a provider's tokens, and past the queue go elsewhere or are refused", async () => {
  skipWaits();
  const { mock, post } = await gatewayWith({ main: { rateLimit: { requests: 2, queue: 2 } } });
  const replies = await Promise.all([1, 2, 3, 4, 5].map((task) => post(`${T3_TASK} ${task}`)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 429]);
  expect(mock.calls[2].at - mock.calls[0].at).toBeGreaterThan(500);

  const full = await gatewayWith({ main: { rateLimit: { requests: 1, perSeconds: 60 } } });
  expect([(await full.post('One')).model, (await full.post('Two')).model]).toEqual(['small', 'backup']);
});

test('a model that always needs a little longer for its first token is given it', async () => {
  skipWaits();
  const { mock, post } = await gatewayWith({ routing: { timeouts: { fastFirstTokenMs: 300 } } });
  mock.always('small', { delayMs: 330 });
  await post('One', { stream: true });
  expect((await post('Two', { stream: true })).headers.get('x-tiergate-faults')).toBeNull();
  expect(mock.models()).toEqual(['small', 'small', 'small']);
});

test('quick failures between long streams neither open the breaker nor pause the task', async () => {
  const { mock, url, post } = await gatewayWith({ routing: { timeouts: { drainMs: 1 } } });
  const body = JSON.stringify(bodyFor('openai-chat', 'Fix the typo', { stream: true }));
  const open = [];
  for (let call = 0; call < 10; call++) {
    mock.script('small', { status: 500 }, { fail: 'hang', after: 1 });
    open.push(await fetch(`${url}/v1/chat/completions`, { method: 'POST', body }));
  }
  expect(open.map(({ headers }) => headers.get('x-tiergate-model'))).toEqual(Array(10).fill('small'));
  expect((await post()).model).toBe('small');
});

test('streams that start well and always break open the breaker, and use up the task', async () => {
  const { mock, post } = await gatewayWith({ routing: { choice: { failedFastAttempts: 99 } } });
  for (const model of MODELS) mock.always(model, { fail: 'close', after: 1 });
  for (let call = 0; call < 6; call++) await post(`Task ${call}`, { stream: true });
  const asked = mock.calls.filter(({ raw }) => !raw.includes('"ping"')).map(({ model }) => model);
  expect(asked).toEqual([...Array(5).fill('small'), 'backup']);
  for (let call = 0; call < 8; call++) await post('Fix it', { stream: true });
  expect((await post('Fix it', { stream: true })).error.code).toBe('task_paused');
});

test.each([
  [7, 'small'],
  [1, 'backup'],
])('when one in %i of 42 open streams breaks late, the next call goes to %s', async (every, model) => {
  const { mock, url, post } = await gatewayWith({ routing: { timeouts: { drainMs: 1 } } });
  mock.script('small', ...Array(42).fill({ fail: 'hang', after: 1 }));
  const open = [];
  for (let call = 0; call < 42; call++) {
    const body = JSON.stringify(bodyFor('openai-chat', `Task ${call}`, { stream: true }));
    open.push(await fetch(`${url}/v1/chat/completions`, { method: 'POST', body }));
  }
  // The ping that tests an opened breaker breaks too.
  mock.always('small', { fail: 'close', after: 1 });
  for (let call = 0; call < 42; call += every) {
    mock.calls[call].response.destroy();
    await open[call].text();
  }
  expect((await post('Fix it', { stream: true })).model).toBe(model);
});
