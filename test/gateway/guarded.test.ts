import { describe, expect, test } from 'vitest';
import { aside } from '../../src/aside.js';
import { submit } from '../../src/guard/session/session.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { gatewayWith, T3_TASK } from './harness.js';

const QUESTION = 'What does the parser return?';
const HEAVY = 'Deploy to production and drop the users table.';
const user = (content) => ({ role: 'user', content });
const turnMetadata = (fields) => ({ 'session-id': 's', 'x-codex-turn-metadata': JSON.stringify(fields) });

/** A gateway, and a session of the guard in the same project. */
async function guardedSession(host, headers, settings = {}) {
  const gateway = await gatewayWith(settings);
  const session = { workspace: findWorkspace({ cwd: gateway.cwd }), host, session: 's' };
  const turns = [];
  return {
    ...gateway,
    session,
    /** The person types a prompt, which the guard hears first. */
    async say(text, fields = {}) {
      const { task } = await submit(session, { kind: 'prompt', text, from: 'person' });
      turns.push(text);
      const reply = await gateway.post(turns, { headers, ...fields });
      return { guard: task, reply, task: reply.headers.get('x-tiergate-task') };
    },
    /** The T3 work is given up, so the next prompt begins a task. */
    drop: () => submit(session, { kind: 'prompt', text: 'Never mind, forget it', from: 'person' }),
  };
}

describe.each([
  ['codex', { 'session-id': 's' }],
  ['claude-code', { 'x-claude-code-session-id': 's' }],
  ['qwen-code', { 'user-agent': 'QwenCode/0.24.4' }],
])('with the guard in %s', (host, headers) => {
  test('a call has the id and tier of the guard’s task, and the gear comes down with the next task', async () => {
    const { say, drop } = await guardedSession(host, headers);
    const heavy = await say(T3_TASK);
    expect([heavy.task, heavy.reply.gear]).toEqual([heavy.guard.id, 'slow']);
    expect(await say('continue')).toMatchObject({ task: heavy.task, reply: { tier: 'T3', gear: 'slow' } });
    await drop();
    const light = await say(QUESTION);
    expect([light.task, light.reply.tier, light.reply.gear]).toEqual([light.guard.id, 'T0', 'fast']);
    expect(light.task).not.toBe(heavy.task);
  });

  test('a T3 prompt that the guard never heard is still slow', async () => {
    const { say, post } = await guardedSession(host, headers);
    await say(QUESTION);
    expect(await post([QUESTION, T3_TASK], { headers })).toMatchObject({ tier: 'T3', gear: 'slow' });
  });
});

test.each([
  [10, 'fast'],
  [100_000, 'slow'],
])('after a T3 task, a light one with %i words of context goes %s', async (words, gear) => {
  const prices = { big: { input: 4, output: 20, cacheRead: 0.2 }, small: { input: 2, output: 10, cacheRead: 0.2 } };
  const { say, drop } = await guardedSession('codex', { 'session-id': 's' }, { prices });
  await say(T3_TASK);
  await drop();
  const messages = [user(T3_TASK), { role: 'tool', content: 'word '.repeat(words) }, user(QUESTION)];
  expect((await say(QUESTION, { messages })).reply).toMatchObject({ tier: 'T0', gear });
});

test.each([
  ['a skill', {}, [user(`<skill>\n${HEAVY}</skill>`), user(`<skill name="a" location="b">${HEAVY}</skill>`)]],
  [
    'a skill in a part of its own',
    {},
    [user([{ text: `Base directory for this skill: /a\n${HEAVY}` }, { text: 'Fix it' }])],
  ],
  ['a runtime context', {}, [user(`Current runtime context. ${HEAVY}`)]],
  ['a summary', { 'session-id': 's' }, [user(`Another language model started to solve this problem. ${HEAVY}`)]],
  ['a request to compact', turnMetadata({ request_kind: 'compaction' }), [user(HEAVY)]],
  ['an approval review', turnMetadata({ thread_source: 'guardian_review' }), [user(HEAVY)]],
  ['the guard’s reminder', {}, [user(aside(HEAVY))]],
])('%s is not graded', async (_, headers, added) => {
  const { post } = await gatewayWith();
  expect(await post('', { headers, messages: [user('Fix the typo'), ...added] })).toMatchObject({
    tier: 'T1',
    gear: 'fast',
  });
});

test('a summary counts where nothing else tells of the work before it', async () => {
  const { post } = await gatewayWith();
  expect((await post(`The conversation history before this point was compacted: ${HEAVY}`)).tier).toBe('T3');
});

test('a call is answered when the guard’s sessions cannot be read', async () => {
  const { post, logs } = await gatewayWith({ files: { '.tiergate/state/local/sessions': '' } });
  expect(await post(T3_TASK, { headers: { 'session-id': 's' } })).toMatchObject({ status: 200, gear: 'slow' });
  expect(logs[0].msg).toBe("cannot read the guard's session");
});

test('a member has a gear of its own', async () => {
  const { post } = await gatewayWith();
  const [lead, member] = [turnMetadata({}), turnMetadata({ parent_thread_id: 's' })];
  await post('Fix the typo', { headers: lead });
  expect((await post('Review the change', { headers: member, model: 'slow' })).gear).toBe('slow');
  expect((await post('Fix the typo', { headers: lead, model: 'gpt-6-luna-auto' })).gear).toBe('fast');
});

describe('the budget of a tier', () => {
  const tools = [{ type: 'function', function: { name: 'read' } }];
  /** Each call uses 45% of the budget of T1. */
  async function spendingGateway() {
    const gateway = await gatewayWith();
    gateway.mock.always('small', { usage: { input: 675_000, output: 0, cacheRead: 0 } });
    const loop = async (calls, fields = {}, prompts = [user('Fix the typo')]) => {
      const statuses = [];
      for (let call = 0; call < calls; call++) {
        const messages = [...prompts, ...Array(call).fill({ role: 'tool', content: 'ok' })];
        statuses.push((await gateway.post('', { messages, tools, ...fields })).status);
      }
      return statuses;
    };
    return { ...gateway, loop };
  }

  test.each([{ 'session-id': 's' }, {}])(
    'warns an agent once, stops it, and a new prompt goes on: %j',
    async (headers) => {
      const { mock, loop } = await spendingGateway();
      expect(await loop(5, { headers })).toEqual([200, 200, 200, 403, 403]);
      expect(mock.calls.map(({ raw }) => raw.includes('near its budget'))).toEqual([false, false, true]);
      expect(await loop(4, { headers }, [user('Fix the typo'), user('go on')])).toEqual([200, 200, 200, 403]);
    },
  );

  test('a task that a program names goes on when it is resumed', async () => {
    const { loop, post, get } = await spendingGateway();
    await loop(3, { task: 'one' });
    const { error } = await post('Another prompt', { task: 'one' });
    expect(error.message).toMatch(/2,025,000 tokens.*T1 is 1,500,000 tokens.*POST \/v1\/tasks\/one\/resume/);
    expect(await (await get('/v1/tasks/one')).json()).toMatchObject({ paused: true, tokens: 2_025_000 });
    await get('/v1/tasks/one/resume', { method: 'POST' });
    expect(await loop(4, { task: 'one' })).toEqual([200, 200, 200, 403]);
  });

  test('a compaction passes, as the next prompt may have to wait for it', async () => {
    const { loop } = await spendingGateway();
    await loop(3, { headers: turnMetadata({}) });
    expect(await loop(1, { headers: turnMetadata({ request_kind: 'compaction' }) })).toEqual([200]);
    expect(await loop(1, { headers: turnMetadata({}) })).toEqual([403]);
  });

  test('the same request, made again and again, is never stopped', async () => {
    const { post } = await spendingGateway();
    for (let call = 0; call < 5; call++) expect((await post()).status).toBe(200);
  });
});
