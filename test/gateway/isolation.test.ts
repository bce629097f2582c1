import { describe, expect, test } from 'vitest';
import { gatewayWith, mockProvider, movableClock, T3_TASK, WIRES } from './harness.js';

const ONE_EACH = {
  gears: { fast: [{ provider: 'main', model: 'small' }], slow: [{ provider: 'main', model: 'big' }] },
};
const gatewayThat = async (decide, settings = {}) =>
  gatewayWith({ mock: await mockProvider({ decide }), ...ONE_EACH, ...settings });
const onPoison =
  (fault) =>
  ({ raw }) =>
    raw.includes('poison') ? fault : undefined;
const modelsForOthers = async (post, fields = {}) => [
  (await post('Fix it', fields)).model,
  (await post(T3_TASK, fields)).model,
];

describe('one caller’s fault blocks nobody else', () => {
  test.each(WIRES)('streams that break in the middle, on %s', async (wire) => {
    const { post } = await gatewayThat(onPoison({ fail: 'close', after: 1 }), { wire });
    for (const text of ['poison', `poison ${T3_TASK}`]) {
      for (let task = 0; task < 5; task++)
        expect((await post(`${text} ${task}`, { stream: true })).raw).toMatch(/"incomplete":true.*\n\n$/);
    }
    expect(await modelsForOthers(post)).toEqual(['small', 'big']);
  });

  test('a request that fails as the probe after an outage', async () => {
    const { mock, post } = await gatewayThat(onPoison({ status: 500 }));
    const skip = movableClock();
    mock.always('big', { status: 500 });
    for (const task of ['a', 'b']) await post(T3_TASK, { task });
    mock.always('big');
    skip(30_000);
    await post(`poison ${T3_TASK}`);
    expect(await modelsForOthers(post)).toEqual(['small', 'big']);
  });

  test('requests that get 500 from a provider that refuses the ping', async () => {
    const refusal = { status: 400, error: { message: 'Instructions are required' } };
    const { post } = await gatewayThat((call) =>
      call.raw.includes('"ping"') ? refusal : onPoison({ status: 500 })(call),
    );
    for (const task of ['a', 'b']) await post('poison', { task });
    expect(await modelsForOthers(post)).toEqual(['small', 'big']);
  });

  test('a user whose own key always gets 503, and who is spared the wait', async () => {
    const { mock, post } = await gatewayThat(
      ({ headers }) => (headers.authorization === 'Bearer a' ? { status: 503 } : undefined),
      { main: { apiKeyEnv: undefined, forwardAuth: true } },
    );
    const as = (key) => ({ headers: { authorization: `Bearer ${key}` } });
    for (const text of ['One', 'Two']) await post(text, as('a'));
    const asked = mock.calls.length;
    expect((await post('Three', as('a'))).error.message).toContain('its breaker is open');
    expect(mock.calls).toHaveLength(asked);
    expect(await modelsForOthers(post, as('b'))).toEqual(['small', 'big']);
  });

  test.each([
    [429, { code: 'rate_limit_exceeded', message: 'Request too large for small on tokens per min (TPM): Limit 30000' }],
    [429, { type: 'rate_limit_error', message: 'Extra usage is required for long context requests.' }],
    [402, { message: 'This request requires more credits, or fewer max_tokens.' }],
    [403, { message: 'Image input is not supported by this model' }],
  ])('a %i for one request alone: %j', async (status, error) => {
    const { post } = await gatewayThat(onPoison({ status, error, headers: { 'retry-after': '60' } }));
    expect((await post('poison')).status).toBe(status);
    expect(await modelsForOthers(post)).toEqual(['small', 'big']);
  });

  test.each([
    { status: 501 },
    { status: 404, error: { code: 'model_not_found', message: 'The model cannot be used with this endpoint' } },
  ])('a compaction that gets %j', async (fault) => {
    const { mock, ask, post } = await gatewayThat(({ url }) => (url.endsWith('/compact') ? fault : undefined), {
      wire: 'openai-responses',
    });
    const compacting = ask.openai.responses.compact({ model: 'auto', input: 'Fix it' });
    await expect(compacting).rejects.toMatchObject({ status: fault.status });
    expect(mock.models()).toEqual(['small', 'big']);
    expect(await modelsForOthers(post)).toEqual(['small', 'big']);
  });

  test('answers that always break one caller’s schema', async () => {
    const { post } = await gatewayWith(ONE_EACH);
    for (let task = 0; task < 15; task++) await post(`Fix it ${task}`, { response_format: { type: 'json_object' } });
    expect(await modelsForOthers(post)).toEqual(['small', 'big']);
  });
});

test('a task whose streams keep breaking moves to another model, though its own answers a ping', async () => {
  const slow = ['big', 'other'].map((model) => ({ provider: 'main', model }));
  const { mock, post } = await gatewayThat(
    (call) => (call.model === 'big' ? onPoison({ fail: 'close', after: 1 })(call) : undefined),
    { gears: { ...ONE_EACH.gears, slow } },
  );
  for (let call = 0; call < 6; call++) await post(`poison ${T3_TASK}`, { stream: true });
  expect(mock.models()).toEqual([...Array(4).fill('big'), 'other', 'other']);
});
