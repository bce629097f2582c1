import { Context } from '@deepseek-ai/cordis';
import SystemPrompt from '@deepseek-ai/dsh-system-prompt';
import Tools, { defineTool } from '@deepseek-ai/dsh-tools';
import { describe, expect, test } from 'vitest';
import * as plugin from '../../dist/dsh.js';
import { loadHostMarks } from '../../src/gateway/host-marks.js';
import { ledger } from '../guard/ledger.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION } from '../guard/task.js';
import { scratch, writeFiles } from '../support/cli.js';

const { userWords } = await loadHostMarks();

const STUBS = [
  'write',
  'bash',
  'subagent',
  'send_message',
  'terminal_send',
  'workflow',
  ...['create', 'add_member', 'create_task', 'update_task'].map((name) => `agent_teams_${name}`),
];

/** The real tool pipeline, with stub tools and stand-in agents. */
async function harness(prompt, answers, policy = 'ask') {
  const project = scratch({ '.git/HEAD': '' });
  const ctx = new Context();
  await ctx.plugin(SystemPrompt);
  await ctx.plugin(Tools);
  if (answers)
    ctx.provide('approval', { config: { policy }, overrideOf: () => undefined, request: async () => answers.shift() });
  ctx.on('tools/pre-execute', async ({ arguments: args }, next) => (args.waved ? { kind: 'allow' } : next()));
  await ctx.plugin(plugin, {});
  const ran = [];
  const output = { schema: { type: 'string' }, render: () => [] };
  for (const name of STUBS)
    ctx.tools.register(
      defineTool({ name, description: name, parameters: {}, output, execute: async () => `${ran.push(name)}` }),
    );
  const steered = [];
  const agent = (id, parentSession) => ({
    session: { header: { id, cwd: project, parentSession, origin: parentSession && 'subagent' }, events: [] },
    inject: () => {},
    steer: ({ content }) => steered.push(content[0].text),
  });
  const captain = agent('captain');
  const messages = [{ role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: prompt }] }];
  const step = await ctx.waterfall('agent/pre-step', { agent: captain, messages }, async () => ({
    kind: 'enter',
    messages,
  }));
  let calls = 0;
  const call = async (name, args, by = captain) => {
    const result = await ctx.tools.execute({
      callId: `c${++calls}`,
      name,
      arguments: args,
      agent: by,
      signal: new AbortController().signal,
    });
    return result.isError ? result.content[0].text : 'ran';
  };
  const stop = (by = captain) => ctx.serial('agent/turn-stopping', { agent: by });
  const record = (tasks) =>
    writeFiles(project, { '.agent-teams/t/team.json': JSON.stringify({ captainSessionId: 'captain', tasks }) });
  return { project, ran, steered, step, agent, call, stop, record };
}

describe('the real DSH tool pipeline', () => {
  test('a T1 team needs the light profile, gets no quality task, and stops at its size', async () => {
    const { call, step, ran } = await harness(LIGHT);
    expect(step.messages[1]).toMatchObject({
      source: { summary: expect.stringContaining('T1') },
      content: [{ text: expect.stringContaining('Tier T1') }],
    });
    expect(userWords.in(step.messages[1].content[0].text)).toBe('');
    expect(await call('agent_teams_create', { name: 't' })).toContain('profile "light"');
    expect(await call('agent_teams_create', { name: 't', profile: 'general-t3' })).toContain('profile "light"');
    expect(await call('agent_teams_create', { name: 't', profile: 'light' })).toBe('ran');
    expect(await call('agent_teams_create_task', { subject: 'x', kind: 'review' })).toContain('no review step');
    expect(await call('agent_teams_create_task', { subject: 'Fix it' })).toBe('ran');
    expect(await call('agent_teams_add_member', { name: 'a' })).toBe('ran');
    expect(await call('agent_teams_add_member', { name: 'b' })).toContain('at most 2 members');
    expect(ran).toHaveLength(3);
  });

  test('a call that cannot be read does not run', async () => {
    const { call } = await harness(LIGHT);
    expect(await call('bash', { cmd: 'ls' })).toContain('holds no command');
    expect(await call('write', { target: MIGRATION })).toContain('names no file');
  });

  test("a nested member's migration write is stopped, even past a listener that allows it", async () => {
    const { call, agent, ran } = await harness(LIGHT);
    await call('bash', { command: 'ls' }, agent('child', 'captain'));
    expect(await call('write', { file_path: MIGRATION, waved: true }, agent('grandchild', 'child'))).toContain(
      'tiergate confirm',
    );
    expect(await call('write', { file_path: 'a.js' })).toContain('tiergate confirm');
    expect(ran).toEqual(['bash']);
  });

  test('T3 asks the approval service once, and records what it answers', async () => {
    const create = ['agent_teams_create', { name: 't', profile: 'development-t3' }];
    const refusing = await harness(HEAVY, ['unavailable', 'rejected', 'allowed-once']);
    expect(await refusing.call(...create)).toContain('must confirm');
    expect([await refusing.call(...create), await refusing.call(...create)]).toEqual(
      Array(2).fill(expect.stringContaining('refused')),
    );
    const allowing = await harness(HEAVY, ['allowed-once']);
    expect([await allowing.call(...create), await allowing.call('write', { file_path: MIGRATION })]).toEqual([
      'ran',
      'ran',
    ]);
    expect(ledger(allowing.project, 'confirmation')).toMatchObject([{ answer: 'confirmed', via: 'host' }]);
  });

  test('under the approval policy "never", the refusal of DSH is not taken for that of a person', async () => {
    const { call, project } = await harness(LIGHT, ['rejected'], 'never');
    expect(await call('write', { file_path: MIGRATION })).toContain('tiergate confirm');
    expect(ledger(project, 'confirmation')).toEqual([]);
  });

  test('T2 ends after an independent review, and the automatic rounds count', async () => {
    const { call, stop, agent, record, steered, project } = await harness(FEATURE);
    const [author, reviewer] = [agent('author', 'captain'), agent('reviewer', 'captain')];
    await call('agent_teams_create', { name: 't', profile: 'general-t2' });
    await call('agent_teams_create_task', { subject: 'x', kind: 'review' });
    await call('write', { file_path: 'cart.js' }, author);
    record([{ id: 't1', kind: 'review', status: 'in_progress' }]);
    await stop();
    expect(steered).toEqual([]);
    record(['t1', 't2'].map((id) => ({ id, kind: 'review', status: 'completed' })));
    const pass = { task_id: 't2', status: 'completed', verdict: 'pass' };
    await call('agent_teams_update_task', pass);
    await call('agent_teams_update_task', pass, author);
    await stop();
    expect(steered).toEqual([expect.stringContaining('independent review')]);
    await call(
      'agent_teams_update_task',
      { task_id: 't1', status: 'failed', verdict: 'needs_revision', findings: [{ severity: 'high', problem: 'p' }] },
      reviewer,
    );
    await call('agent_teams_update_task', pass, reviewer);
    await stop();
    expect(ledger(project).slice(-3)).toMatchObject([
      { round: 1, findings: { high: 1 } },
      { round: 2, verdict: 'pass' },
      { outcome: 'done' },
    ]);
    expect(await call('agent_teams_create_task', { subject: 'One more review' })).toContain('none is left');
  });

  test('a plain subagent can be the reviewer', async () => {
    const { call, stop, agent, steered } = await harness(FEATURE);
    await call('write', { file_path: 'cart.js' });
    await call('subagent', { description: 'review' });
    const child = agent('child', 'captain');
    child.session.events.push({
      type: 'assistant/message',
      data: { message: { content: [{ type: 'text', text: 'VERDICT: pass' }] } },
    });
    await stop(child);
    await stop();
    expect(steered).toEqual([]);
    expect(await call('send_message', { subagent_id: 'child' })).toBe('ran');
    await stop(child);
    expect(await call('send_message', { subagent_id: 'child' })).toContain('none is left');
  });

  test.each([
    ['workflow', {}, 'any number of agents'],
    ['terminal_send', { text: 'terraform apply' }, 'must confirm'],
    ['bash', { command: 'touch 0043.py', workdir: 'db/migrations' }, 'must confirm'],
  ])('%s is no way round the guard', async (tool, args, reason) => {
    expect(await (await harness(LIGHT)).call(tool, args)).toContain(reason);
  });
});
