import { describe, expect, test } from 'vitest';
import { trainFastSlow } from '../../src/recovery/fast-slow.js';
import { featuresOf } from '../../src/recovery/features.js';
import { gatewayWith, hold, T3_TASK, WIRES } from './harness.js';

const HEAVY = `${T3_TASK}, refactor a.ts b.ts c.ts d.ts e.ts. ${'lorem ipsum '.repeat(5000)}`;
const TOOLS = [{ type: 'function', function: { name: 'read', description: HEAVY } }];
const user = (content) => ({ role: 'user', content });
const AGENT_BODIES = {
  'openai-chat': {
    messages: [{ role: 'system', content: HEAVY }, user('Fix the typo'), { role: 'tool', content: HEAVY }],
  },
  'openai-responses': {
    instructions: HEAVY,
    input: [
      user([{ type: 'input_text', text: `# AGENTS.md instructions for /x\n\n<INSTRUCTIONS>${HEAVY}</INSTRUCTIONS>` }]),
      user('Fix the typo'),
      { type: 'function_call_output', output: HEAVY },
    ],
  },
  anthropic: {
    system: [{ type: 'text', text: HEAVY }],
    messages: [
      user([
        { type: 'text', text: `<system-reminder>${HEAVY}</system-reminder>` },
        { type: 'text', text: 'Fix the typo' },
      ]),
      user([{ type: 'tool_result', content: [{ type: 'text', text: HEAVY }] }]),
    ],
  },
};

describe.each(WIRES)('on %s', (wire) => {
  test("only the user's own words count", async () => {
    const { post } = await gatewayWith({ wire });
    expect(await post('', { ...AGENT_BODIES[wire], tools: TOOLS })).toMatchObject({ tier: 'T1', gear: 'fast' });
    expect(await post(T3_TASK, { model: 'fast' })).toMatchObject({ tier: 'T3', gear: 'slow', model: 'big' });
  });

  test('a long request is read to its end, and sent again whole with a tighter constraint', async () => {
    const { mock, post } = await gatewayWith({ wire });
    const text = `${'Some "notes".\n'.repeat(3000)}${T3_TASK}`;
    mock.script('big', { toolCall: { name: 'write', arguments: '{' } });
    expect(await post(text)).toMatchObject({ status: 200, tier: 'T3' });
    expect(mock.calls.map(({ body }) => (body.messages ?? body.input)[0].content)).toEqual([text, text]);
  });

  test('"continue" stays where it was, even at a gateway that never saw the task', async () => {
    const { post } = await gatewayWith({ wire });
    expect(await post(['重构登录模块', '继续'])).toMatchObject({ gear: 'slow' });
    expect(await post([T3_TASK, 'ok, continue'])).toMatchObject({ tier: 'T3', gear: 'slow' });
  });
});

test.each([10, 49_997, 120_000])('a long turn is graded in every part: a risk at character %i', async (at) => {
  const { post } = await gatewayWith();
  const text = `${'。'.repeat(at)}${T3_TASK}${'。'.repeat(60_000)}`;
  expect(await post(text, { model: 'fast' })).toMatchObject({ tier: 'T3', gear: 'slow' });
});

test.each([
  ['Ｒｅｆａｃｔｏｒ the parser', 'slow'],
  ['修一下这５个文件的错别字', 'slow'],
  ['Which design pattern is this?', 'fast'],
])('%s goes %s', async (text, gear) => {
  expect((await (await gatewayWith()).post(text)).gear).toBe(gear);
});

test('the tier header only raises, and a wrong one is refused', async () => {
  const { post } = await gatewayWith();
  const tier = (value) => ({ headers: { 'x-tiergate-tier': value } });
  expect(await post('Fix the typo', tier('t3'))).toMatchObject({ tier: 'T3', gear: 'slow' });
  expect(await post(T3_TASK, tier('T0'))).toMatchObject({ tier: 'T3', gear: 'slow' });
  expect(await post('Hi', tier('T4'))).toMatchObject({ status: 400 });
});

test.each(['x-tiergate-task', 'x-claude-code-session-id', 'session_id', 'x-session-affinity'])(
  'in a task named by %s the gear only rises',
  async (name) => {
    const { post } = await gatewayWith();
    const inTask = (text, fields = {}) => post(text, { headers: { [name]: 'one' }, ...fields });
    expect((await inTask('Fix the typo')).gear).toBe('fast');
    expect((await inTask('Now refactor the parser')).gear).toBe('slow');
    expect((await inTask('Fix the typo', { model: 'fast' })).gear).toBe('slow');
    expect((await post('Fix the typo')).gear).toBe('fast');
  },
);

test('a side call goes fast and leaves the task as it was, but not in T3', async () => {
  const { post } = await gatewayWith();
  const task = 'one';
  await post('Refactor the parser', { task, tools: TOOLS });
  expect((await post('Give this a title', { task, model: 'fast' })).gear).toBe('fast');
  expect((await post('Sum up', { task, headers: { 'x-claude-code-request-class': 'auxiliary' } })).gear).toBe('fast');
  expect((await post('continue', { task, tools: TOOLS })).gear).toBe('slow');
  await post(T3_TASK, { task });
  expect((await post('Give this a title', { task, headers: { 'x-tiergate-side': '1' } })).gear).toBe('slow');
});

test('a task sticks to the model that last answered, which keeps its prompt cache', async () => {
  const { mock, post } = await gatewayWith();
  mock.script('small', { status: 500 }, { status: 500 });
  await post('Fix the typo');
  expect((await post(['Fix the typo', 'And the next one'])).model).toBe('backup');
  expect((await post('Another opening')).model).toBe('small');
});

test('a request that follows a stored response stays in its task', async () => {
  const { post } = await gatewayWith({ wire: 'openai-responses' });
  const { id } = JSON.parse((await post(T3_TASK)).raw);
  expect(await post('And the logs?', { previous_response_id: id })).toMatchObject({ tier: 'T3', model: 'big' });
});

test('two failed fast attempts send a task to slow', async () => {
  const { mock, post } = await gatewayWith();
  const broken = { toolCall: { name: 'write', arguments: '{' } };
  mock.script('small', broken, {}, broken, {});
  const gears = [];
  for (let call = 0; call < 3; call++) gears.push((await post()).gear);
  expect(gears).toEqual(['fast', 'fast', 'slow']);
  expect((await post('Another', { headers: { 'x-tiergate-failed-attempts': '2' } })).gear).toBe('slow');
});

test('a request never goes to a model whose window it exceeds', async () => {
  const gears = {
    fast: [{ provider: 'main', model: 'small', window: 1000 }],
    slow: [{ provider: 'main', model: 'big', window: 5000 }],
  };
  const { mock, post } = await gatewayWith({ gears });
  const withOutput = (content) => ({ model: 'fast', messages: [user('Fix it'), { role: 'tool', content }] });
  const picture = [{ type: 'image_url', image_url: { url: `data:image/png;base64,${'QUJD'.repeat(50_000)}` } }];
  expect((await post('', withOutput(picture))).model).toBe('small');
  expect((await post('', withOutput('中文 '.repeat(600)))).model).toBe('big');
  const { status, error } = await post('', withOutput('word '.repeat(5000)));
  expect([status, error.code]).toEqual([400, 'context_length_exceeded']);
  expect(mock.calls).toHaveLength(2);
});

test('a trained scorer replaces the rule score, after the rules of the tier', async () => {
  const example = (problem, solved) => ({
    features: featuresOf({ problem }),
    outcomes: { fast: { solved, cost: 1 }, slow: { solved: true, cost: 9 } },
  });
  const examples = Array.from({ length: 60 }, (_, at) =>
    at % 3 ? example(`say hello ${at}`, true) : example(`prove the lemma ${at}`, false),
  );
  const files = { 'scorer.json': JSON.stringify({ version: 1, kind: 'fast-slow', ...trainFastSlow(examples) }) };
  const { post } = await gatewayWith({ files, routing: { choice: { scorer: 'scorer.json', threshold: 0.65 } } });
  expect((await post('prove the lemma')).gear).toBe('slow');
  expect((await post('say hello')).gear).toBe('fast');
  expect((await (await gatewayWith({ scorer: () => 0 })).post(T3_TASK)).gear).toBe('slow');
});

test('the threshold rises while the slow gear is saturated', async () => {
  const { mock, post } = await gatewayWith({
    scorer: () => 0.7,
    routing: { choice: { saturation: { slowCalls: 1 } } },
  });
  const { until, release } = hold();
  mock.script('big', { until });
  const first = post('One');
  await expect.poll(() => mock.calls.length, { interval: 5 }).toBe(1);
  expect((await post('Two')).gear).toBe('fast');
  release();
  await first;
  expect((await post('Three')).gear).toBe('slow');
});

test('the state of an idle task expires', async () => {
  const { post, get } = await gatewayWith({ routing: { tasks: { keepMs: 20 } } });
  await post('Refactor it', { task: 'one' });
  // A look at the task renews it, so the looks must be further apart than keepMs.
  await expect.poll(async () => (await get('/v1/tasks/one')).status, { interval: 50 }).toBe(404);
});
