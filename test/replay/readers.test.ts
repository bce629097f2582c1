import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { loadTranscriptFormats } from '../../src/hosts/registry.js';
import { replay } from '../../src/replay/io/replay.js';
import { sessionsAt } from '../../src/replay/io/sources.js';
import { addUsage } from '../../src/routing/usage.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { readSessions } from '../../src/transcripts/read.js';
import { scratch } from '../support/cli.js';
import { claudeCode, codex, dsh, jsonl, pi, zstdFrame } from './transcripts.js';

const formats = await loadTranscriptFormats();

function describeCall({ events: [event], by }) {
  const what = event ? (event.command ?? event.paths?.join() ?? event.kind) : 'read';
  return by ? `${by}: ${what}` : what;
}

async function read(files, name = '.') {
  const found = { sessions: [], skipped: 0, damaged: [] };
  const onDamage = (problem) => found.damaged.push(problem);
  const onSession = (session) => found.sessions.push(session);
  for (const each of await sessionsAt([join(scratch(files), name)], { formats, onDamage })) {
    await readSessions(each, { onSession, onDamage, onSkippedRow: () => found.skipped++ });
  }
  const turns = found.sessions.flatMap(({ turns }) => turns);
  return {
    ...found,
    turns: turns.map((turn) => ({
      ...turn,
      did: turn.calls.map(describeCall),
      usage: turn.modelCalls.length > 0 && turn.modelCalls.map(({ usage }) => usage).reduce(addUsage),
    })),
  };
}

describe('Claude Code', () => {
  const c = claudeCode();

  test('only what a person sent to the agent is a prompt', async () => {
    const { turns, skipped } = await read({
      'a.jsonl': jsonl(
        { type: 'file-history-snapshot' },
        c.user(1, '<command-name>/clear</command-name>\n<command-args></command-args>'),
        c.user(2, '<local-command-stdout></local-command-stdout>'),
        c.user(3, '<bash-input>ls</bash-input>'),
        c.user(4, 'taken back'),
        c.user(4, '[Request interrupted by user]'),
        c.user(5, [
          { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
          { type: 'text', text: 'first' },
        ]),
        c.tool(6, 'Read', {}),
        c.result(6, 'text'),
        c.user(7, '<task-notification>done</task-notification>'),
        c.user(8, 'A summary', { isCompactSummary: true }),
        c.row('attachment', 9, { attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'queued' } }),
        c.text(10, 'Done.'),
        c.user(
          11,
          '<command-message>x</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
          { permissionMode: 'plan' },
        ),
        c.user(11, 'The text of the command', { isMeta: true }),
        c.text(12, 'Looking'),
        c.user(13, [{ type: 'text', text: '[Request interrupted by user]' }]),
      ),
    });
    expect(turns.map(({ prompt, interrupted, planning, reply }) => [prompt, interrupted, planning, reply])).toEqual([
      ['first', true, false, undefined],
      ['queued', undefined, false, 'Done.'],
      ['/review 12', true, true, 'Looking'],
    ]);
    expect(skipped).toBe(0);
  });

  test('a response in several rows counts once, by its largest', async () => {
    const rows = [c.user(1, 'go'), c.text(2, 'So', 2, 'm'), c.tool(3, 'Bash', { command: 'ls' }, 300, 'm')];
    expect((await read({ 'a.jsonl': jsonl(rows) })).turns).toMatchObject([
      { did: ['ls'], usage: { input: 1, output: 300, cacheRead: 1000, cacheWrite: 100 }, context: 1101 },
    ]);
  });

  test.each(['.', 'c1.jsonl'])('subagents count once, in their turn and under their own spawn (%s)', async (name) => {
    const member = (agentId) => claudeCode('c1', undefined, { isSidechain: true, agentId });
    const edit = member('w').tool(6, 'Write', { file_path: 'b.ts' });
    const progress = c.row('progress', 6, {
      data: { message: edit, type: 'agent_progress', agentId: 'w' },
      parentToolUseID: 'toolu_2',
    });
    const spawns = ['write', 'check', 'look'].map((prompt, index) => c.tool(2 + index, 'Agent', { prompt }));
    const files = {
      'c1.jsonl': jsonl(c.user(1, 'go'), spawns, progress, c.user(20, 'next')),
      'c1/subagents/agent-w.jsonl': jsonl(member('w').user(5, 'write'), edit),
      'c1/subagents/agent-l.jsonl': jsonl(member('l').user(5, 'look'), member('l').tool(7, 'Read', {})),
    };
    const { turns } = await read(files, name);
    expect(turns.map(({ did }) => did)).toEqual([['spawn', 'spawn', 'spawn', 'w: b.ts', 'l: read'], []]);
    expect(turns[0].calls.slice(0, 3).map(({ started }) => started)).toEqual(['w', undefined, 'l']);
    expect(turns[0].usage.output).toBe(50);
  });
});

describe('Codex', () => {
  const x = codex();
  const PATCH = '*** Begin Patch\n*** Add File: a.ts\n+1\n*** End Patch';

  test('a prompt and a count that are written twice count once, and the cache is not input', async () => {
    const aborted = x.row(5, 'event_msg', { type: 'turn_aborted' });
    const rows = jsonl(
      x.header,
      x.user(1, 'go'),
      x.tokens(2, 1),
      x.tokens(3, 1),
      x.tokens(4, 2),
      aborted,
      x.user(6, 'on'),
      x.tokens(6, 2),
    );
    expect((await read({ 'r.jsonl': rows })).turns).toMatchObject([
      { prompt: 'go', interrupted: true, usage: { input: 800, output: 20, cacheRead: 1200 } },
      { prompt: 'on', usage: false },
    ]);
  });

  test('a call that newer versions also record by itself counts once', async () => {
    const usage = { input_tokens: 1000, cached_input_tokens: 600, output_tokens: 10 };
    const record = x.row(2, 'token_usage_record', { model: 'gpt-5.6-sol', usage });
    const [turn] = (await read({ 'r.jsonl': jsonl(x.header, x.user(1, 'go'), record, x.tokens(2, 1), record) })).turns;
    expect(turn.modelCalls.map(({ model }) => model)).toEqual(['gpt-5.6-sol', 'gpt-5.6-sol']);
  });

  test('every form of a command and of a patch is read', async () => {
    const script = `const p = ${JSON.stringify(PATCH)}; await tools.apply_patch(p);
      await Promise.all([tools.exec_command({cmd: 'echo "tools.x("', workdir: "/w"}), tools.exec_command({"cmd":"d"})]);`;
    const calls = [
      x.tool(2, 'exec_command', { cmd: 'a' }),
      x.tool(3, 'shell_command', { command: 'b' }),
      x.tool(4, 'shell', { command: ['bash', '-lc', 'c'] }),
      x.tool(5, 'apply_patch', PATCH),
      x.tool(6, 'exec', script),
    ];
    const [turn] = (await read({ 'r.jsonl': jsonl(x.header, x.user(1, 'go'), calls) })).turns;
    expect(turn.did).toEqual(['a', 'b', 'c', 'a.ts', 'a.ts', 'echo "tools.x("', 'd']);
    expect(turn.calls[5].cwd).toBe('/w');
  });

  test("a subagent's rollout is no session of its own", async () => {
    const sub = codex('x2', undefined, { subagent: { thread_spawn: { parent_thread_id: 'x1' } } });
    const files = {
      'rollout-1.jsonl': jsonl(x.header, x.user(1, 'go'), x.tool(2, 'spawn_agent', { message: 'look' })),
      'rollout-2.jsonl': jsonl(sub.header, sub.user(3, 'look'), sub.tool(4, 'exec_command', { cmd: 'ls' })),
      'rollout-3.jsonl': jsonl(codex('x3').header, x.user(1, 'another')),
    };
    expect((await read(files, 'rollout-1.jsonl')).turns).toMatchObject([{ did: ['spawn', 'x2: ls'] }]);
    expect((await read(files)).sessions.map(({ id }) => id)).toEqual(['x1', 'x3']);
  });
});

test('Pi: calls, usage, and a prompt that breaks in', async () => {
  const p = pi();
  const edit = { type: 'toolCall', id: '1', name: 'edit', arguments: { path: 'a.ts', edits: [] } };
  const rows = [
    p.header,
    p.user(1, 'go'),
    p.says(2, edit, 'toolUse'),
    p.row(3, { role: 'toolResult' }),
    p.user(4, 'wait'),
  ];
  const { sessions, turns } = await read({ 's.jsonl': jsonl(rows, p.says(5, { type: 'text', text: 'Yes?' }, 'stop')) });
  expect(sessions).toMatchObject([{ id: 'p1', host: 'pi', project: '/home/ann/shop' }]);
  expect(turns).toMatchObject([
    { did: ['a.ts'], interrupted: true, usage: { input: 5, output: 10 } },
    { reply: 'Yes?', interrupted: false },
  ]);
});

test('DSH: compressed frames, a torn last one, and a subagent that was forked from its lead', async () => {
  const [lead, sub] = [dsh(), dsh('d2', { origin: 'subagent', parentSession: 'd1', seedLength: 1 })];
  const frames = [
    jsonl(lead.header),
    jsonl(
      lead.user(1, 'go'),
      lead.user(1, 'context', 'plugin'),
      lead.says(2),
      lead.tool(2, 'subagent', { prompt: 'look' }),
    ),
    jsonl(lead.tool(9, 'bash', { command: 'pwd' })),
    jsonl(lead.user(10, 'lost')),
  ];
  const files = {
    'd1/session.jsonl.zstd': Buffer.concat(frames.map(zstdFrame)).subarray(0, -9),
    'd2/session.jsonl.zstd': zstdFrame(
      jsonl(sub.header, sub.says(2), sub.user(3, 'look'), sub.says(4), sub.tool(4, 'bash', { command: 'ls' })),
    ),
  };
  expect((await read(files, 'd1/session.jsonl.zstd')).turns).toMatchObject([
    { prompt: 'go', did: ['spawn', 'd2: ls', 'pwd'], usage: { input: 10, output: 20 } },
  ]);
});

test('Qwen Code: a prompt without what a hook added, and a subagent in its own folder', async () => {
  const row = (type, parts, fields = {}) => ({
    sessionId: 'q1',
    timestamp: '2026-09-01T10:00:00Z',
    type,
    cwd: '/shop',
    message: { parts },
    ...fields,
  });
  const usageMetadata = { promptTokenCount: 100, cachedContentTokenCount: 90, totalTokenCount: 107 };
  const call = (uuid, name, args, fields) =>
    row('assistant', [{ functionCall: { name, args } }], { uuid, usageMetadata, ...fields });
  const files = {
    'chats/q1.jsonl': jsonl(
      row('user', [{ text: 'go' }, { text: '<qwen:user-prompt-submit-context>rules' }]),
      call('1', 'agent', { prompt: 'look' }, { model: 'qwen3' }),
      row('tool_result', []),
    ),
    'subagents/q1/agent-a.jsonl': jsonl(call('2', 'run_shell_command', { command: 'ls' }, { agentId: 'a' })),
  };
  expect((await read(files, 'chats/q1.jsonl')).turns).toMatchObject([
    {
      prompt: 'go',
      did: ['spawn', 'a: ls'],
      usage: { input: 20, output: 14, cacheRead: 180 },
      modelCalls: [{ model: 'qwen3' }, { model: 'qwen3' }],
    },
  ]);
});

test('OpenCode: an indented export, with reasoning as output and no prompt of the host', async () => {
  const tokens = { input: 5, output: 10, reasoning: 7, cache: { read: 1000, write: 100 } };
  const bash = { type: 'tool', tool: 'bash', state: { input: { command: 'ls' } } };
  const messages = [
    {
      info: { role: 'user', agent: 'plan' },
      parts: [
        { type: 'text', text: 'go' },
        { type: 'text', text: 'A file', synthetic: true },
      ],
    },
    { info: { role: 'assistant', id: 'm', tokens }, parts: [bash] },
    { info: { role: 'user' }, parts: [{ type: 'compaction' }] },
  ];
  const text = JSON.stringify({ info: { id: 'o1', directory: '/shop' }, messages }, null, 2);
  expect((await read({ 'a.jsonl': text })).turns).toMatchObject([
    { prompt: 'go', planning: true, did: ['ls'], usage: { input: 5, output: 17, cacheRead: 1000, cacheWrite: 100 } },
  ]);
});

describe('bad input', () => {
  const c = claudeCode();
  const rows = [c.user(1, 'go'), c.tool(2, 'Bash', { command: 'ls' })];

  test.each([
    ['a torn last line', `${jsonl(rows)}${JSON.stringify(c.result(2, 'x')).slice(0, -30)}`, 1],
    ['a torn first line', `{"type":"us\n${jsonl(rows)}`, 1],
    ['an unknown type', jsonl(rows[0], { type: 'hologram' }, rows[1]), 1],
    ['rows that are no objects', jsonl(rows[0], [null, 7, 'x'], rows[1]), 3],
    [
      'fields of other types',
      jsonl(rows, { type: 'user', message: 7 }, { type: 'assistant', message: { content: [null], usage: 'x' } }),
      0,
    ],
    ['a row over the limit', jsonl(rows[0], c.user(1, 'x'.repeat(17 << 20)), rows[1]), 1],
    ['a BOM, CRLF and blank lines', `\ufeff${jsonl(rows).replaceAll('\n', '\r\n\r\n')}`, 0],
  ])('%s costs no other row', async (_name, text, skipped) => {
    expect(await read({ 'a.jsonl': text })).toMatchObject({
      skipped,
      damaged: [],
      turns: [{ prompt: 'go', did: ['ls'] }],
    });
  });

  test('a neutral call may be in any letter case, and one that is not understood is counted', async () => {
    const calls = [
      { tool: ' Write', path: 'a.ts' },
      { tool: 'edit', path: 'b.ts' },
      { tool: 'command' },
      { tool: 'other' },
    ];
    expect(await read({ 'a.jsonl': jsonl({ turns: [{ prompt: 'go', calls }] }) })).toMatchObject({
      skipped: 2,
      turns: [{ did: ['a.ts', 'read', 'read', 'read'] }],
    });
  });

  test('a damaged file is named, other JSON is passed over, and the rest goes on', async () => {
    const { turns, damaged } = await read({
      'a.jsonl': 'no json\n',
      'b.jsonl.zstd': 'not compressed at all, nor short',
      'c.jsonl': jsonl(rows),
      'd.jsonl': jsonl({ turns: [{ prompt: 7 }] }, { turns: [{ prompt: 'neutral' }] }),
      'settings.json': '{\n  "a": 1\n}',
    });
    expect(turns.map(({ prompt }) => prompt)).toEqual(['go', 'neutral']);
    expect(damaged.map(({ file, line }) => [file.split('/').at(-1), line])).toEqual([
      ['a.jsonl', undefined],
      ['b.jsonl.zstd', undefined],
      ['d.jsonl', 1],
    ]);
  });
});

test('no value in any field of any host breaks the reading or the replay', async () => {
  const [c, x, p, d] = [claudeCode(), codex(), pi(), dsh()];
  const sessions = [
    [
      c.user(1, 'go'),
      c.tool(2, 'Edit', { file_path: 'a', old_string: 'b', new_string: 'c' }),
      c.tool(3, 'Agent', { prompt: 'a' }),
    ],
    [...x.header, ...x.user(1, 'go'), x.tool(2, 'shell', { command: ['ls'] }), x.tokens(3, 1)],
    [p.header, p.user(1, 'go'), p.says(2, { type: 'toolCall', name: 'bash', arguments: { command: 'ls' } })],
    [d.header, d.user(1, 'go'), d.says(2), d.tool(2, 'write', { file_path: 'a' })],
  ];
  const oddities = [null, -1, '', '\0', [], [null], { toString: 1 }];
  /** Each copy of a value that has one part replaced. */
  const spoiled = (value, odd) =>
    Object.keys(typeof value === 'object' ? value : {}).flatMap((key) =>
      [odd, ...spoiled(value[key] ?? 0, odd)].map((part) => Object.assign(structuredClone(value), { [key]: part })),
    );
  const variants = oddities.flatMap((odd) =>
    sessions.flatMap((rows) => spoiled(JSON.parse(JSON.stringify(rows)), odd)),
  );
  const folder = scratch(Object.fromEntries(variants.map((rows, index) => [`${index}.jsonl`, jsonl(rows)])));
  const { totals } = await replay({
    workspace: findWorkspace({ cwd: folder }),
    policy: BUILTIN_POLICY,
    paths: [folder],
  });
  expect([totals.turns > 0, Number.isFinite(totals.cost.expected.allT3)]).toEqual([true, true]);
});
