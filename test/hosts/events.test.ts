import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { patchEvent } from '../../src/hosts/apply-patch.js';
import { openPrompt } from '../../src/hosts/codex/open-prompt.js';
import { answerHook } from '../../src/hosts/hooks/run.js';
import { fileEvent } from '../../src/hosts/hooks/tools.js';
import { ledger } from '../guard/ledger.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION } from '../guard/task.js';
import { scratch, writeFiles } from '../support/cli.js';

afterEach(() => vi.unstubAllEnvs());

/** Sends events to the hook of `host`, in this process. `fieldsOf` gives what each event of the sender carries. */
function sender(host, fieldsOf = (cwd) => ({ session_id: 's', cwd })) {
  const project = scratch({ '.git/HEAD': '' });
  vi.stubEnv('HOME', join(project, '.home'));
  for (const name of ['CLAUDE_PROJECT_DIR', 'QWEN_PROJECT_DIR', 'CLAUDE_CONFIG_DIR', 'COPILOT_HOME', 'CODEX_HOME'])
    vi.stubEnv(name, undefined);
  const send = async (hook_event_name, fields, options = {}) => {
    const event = Buffer.from(JSON.stringify({ hook_event_name, ...fieldsOf(project), ...fields }));
    const { stdout, stderr } = await answerHook(options.host ?? host, event, options);
    return stderr ? { stderr } : JSON.parse(stdout ?? '{}');
  };
  return { project, send };
}

const fromCopilot = (cwd) => ({ session_id: 's', cwd, timestamp: '2027-01-01T00:00:00Z' });
const fromCursor = (cwd) => ({ conversation_id: 's', cursor_version: '3', workspace_roots: [cwd] });
const DROP = 'DROP TABLE orders;\n';

describe.each(['claude-code', 'copilot'])('Copilot, through the hook of %s', (host) => {
  test('only the very call that was asked about confirms a task', async () => {
    const { send } = sender(host, fromCopilot);
    const migration = { tool_name: 'Write', tool_input: JSON.stringify({ path: MIGRATION, file_text: DROP }) };
    await send('UserPromptSubmit', { prompt: HEAVY });
    expect(await send('PreToolUse', migration)).toMatchObject({ permissionDecision: 'ask' });
    await send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } });
    expect(await send('PreToolUse', migration)).toMatchObject({ permissionDecision: 'ask' });
    await send('PostToolUse', { ...migration, tool_name: 'create' });
    expect((await send('PreToolUse', migration)).permissionDecision).not.toBe('ask');
  });

  test("the general agent's review counts, although no event marks its end", async () => {
    const { send, project } = sender(host, fromCopilot);
    const call = { tool_name: 'Agent', tool_input: { agent_type: 'general-purpose', name: 'review', prompt: 'Go.' } };
    await send('UserPromptSubmit', { prompt: FEATURE });
    await send('PreToolUse', { tool_name: 'Write', tool_input: { path: 'cart.js' } });
    await send('PreToolUse', call);
    await send('PostToolUse', { ...call, tool_result: { text_result_for_llm: 'VERDICT: pass' } });
    expect(ledger(project, 'round')).toMatchObject([{ gate: 'review', verdict: 'pass' }]);
  });

  test('equal spawns are so many members', async () => {
    const { send } = sender(host, fromCopilot);
    const spawn = () => send('PreToolUse', { tool_name: 'Agent', tool_input: { agent_type: 'task', prompt: 'Go.' } });
    await send('UserPromptSubmit', { prompt: LIGHT });
    const answers = [await spawn(), await spawn(), await spawn()];
    expect(answers.map(({ permissionDecision }) => permissionDecision)).toEqual([undefined, undefined, 'deny']);
  });

  test.each([
    ['Edit', `*** Begin Patch\n*** Add File: ${MIGRATION}\n+${DROP}*** End Patch`],
    ['write_bash', { input: 'terraform destroy' }],
    ['run_in_terminal', { command: 'terraform destroy' }],
  ])('%s is judged', async (tool_name, tool_input) => {
    const { send } = sender(host, fromCopilot);
    await send('UserPromptSubmit', { prompt: LIGHT });
    expect(await send('PreToolUse', { tool_name, tool_input })).toMatchObject({ permissionDecision: 'ask' });
  });
});

describe.each(['claude-code', 'cursor'])('Cursor, through the hook of %s', (host) => {
  test('gets an answer for each call, and a denial in place of a question', async () => {
    const { send } = sender(host, fromCursor);
    const shell = (command) =>
      send('preToolUse', { tool_name: 'Shell', tool_input: { command }, tool_use_id: command });
    expect(await send('beforeSubmitPrompt', { prompt: LIGHT })).toMatchObject({ continue: true });
    expect(await shell('ls')).toEqual({ permission: 'allow' });
    expect(await shell('terraform destroy')).toMatchObject({
      permission: 'deny',
      agent_message: expect.stringContaining('tiergate confirm'),
    });
  });

  test('is told of a prompt that cannot be read', async () => {
    const answer = await sender(host, fromCursor).send('beforeSubmitPrompt', {});
    expect(answer.user_message).toContain('could not run');
  });

  test('a finish that the user aborted is recorded, and not held', async () => {
    const { send, project } = sender(host, fromCursor);
    const content = 'export const total = (a, b) => a + b;\n'.repeat(200);
    await send('beforeSubmitPrompt', { prompt: FEATURE });
    await send('preToolUse', { tool_name: 'Write', tool_input: { file_path: 'cart.js', content }, tool_use_id: '1' });
    writeFiles(project, { 'cart.js': content });
    expect(await send('stop', { status: 'aborted' })).toEqual({});
    expect(ledger(project, 'finish')).toMatchObject([{ host: 'cursor', outcome: 'unreviewed' }]);
  });
});

test.each([
  [['user', 'project', 'borrowed'], 'user'],
  [['project', 'borrowed'], 'project'],
  [['user --watch', 'project', 'borrowed'], 'project'],
  [['project --watch', 'borrowed'], 'project --watch'],
  [['user --watch', 'project --watch'], 'user --watch'],
])('of the hooks %j, %s alone answers', async (installs, answering) => {
  const { send, project } = sender('cursor', fromCursor);
  const files = { user: '.home/.cursor/hooks.json', project: '.cursor/hooks.json', borrowed: '.claude/settings.json' };
  for (const install of installs)
    writeFiles(project, { [files[install.split(' ')[0]]]: install.replace(/\w+/, '"x hook cursor') });
  const answers = [];
  for (const install of installs) {
    const options = {
      user: /user/.test(install),
      watch: /watch/.test(install),
      host: /borrowed/.test(install) ? 'claude-code' : 'cursor',
    };
    await send('beforeSubmitPrompt', { prompt: LIGHT }, options);
    answers.push(ledger(project, 'start').length);
  }
  expect([installs[answers.indexOf(1)], answers.at(-1)]).toEqual([answering, 1]);
});

test("with Claude Code's hooks for both the user and the project, whichever comes first answers, also alone", async () => {
  const { send, project } = sender('claude-code');
  writeFiles(project, {
    '.home/.claude/settings.json': 'a hook claude-code',
    '.claude/settings.json': 'b hook claude-code',
  });
  const answers = async (prompt, user) => 'systemMessage' in (await send('UserPromptSubmit', { prompt }, { user }));
  expect([await answers(LIGHT, true), await answers(LIGHT, false)]).toEqual([true, false]);
  expect([await answers(HEAVY, false), await answers(HEAVY, true), await answers(HEAVY, false)]).toEqual([
    true,
    false,
    true,
  ]);
});

describe('an event that cannot be read', () => {
  test.each([
    ['beforeToolCall', { tool_name: 'Bash', tool_input: { command: 'ls' } }, 'is not an event that the guard reads'],
    [undefined, { toolName: 'bash' }, 'has no hook_event_name'],
    ['PreToolUse', { tool_name: 'Write', tool_input: { target: 'a.js' } }, 'names no file'],
    ['PreToolUse', { tool_name: 'Bash', tool_input: { cmd: 'ls' } }, 'holds no command'],
    ['PreToolUse', { tool_name: 'Bash', tool_input: 'ls' }, 'holds no command'],
  ])('stops a call: %s %j', async (name, fields, cause) => {
    const { send } = sender('claude-code');
    expect(await send(name, fields)).toEqual({ stderr: expect.stringContaining(cause) });
    expect(await send(name, fields, { watch: true })).toEqual({ systemMessage: expect.stringContaining(cause) });
  });

  test.each(['agentStop', 'UserPromptSubmit'])('is reported, and does not block: %s', async (name) => {
    expect(await sender('codex').send(name, {})).toEqual({ systemMessage: expect.stringContaining('could not run') });
  });
});

describe('Codex', () => {
  test.each([
    ['user', undefined],
    ['exec', 'deny'],
  ])('"confirm CODE" in a turn whose trigger is %s leaves the call with %s', async (trigger, decision) => {
    const rows = ['user', trigger].map((turn_trigger) => ({
      payload: { type: 'task_started', turn_attribution: { turn_trigger } },
    }));
    const { send, project } = sender('codex', (cwd) => ({
      session_id: 's',
      cwd,
      transcript_path: join(cwd, '.git/rollout'),
    }));
    writeFiles(project, { '.git/rollout': rows.map((row) => `${JSON.stringify(row)}\n`).join('') });
    const destroy = async () =>
      (await send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'terraform destroy' } }))
        .hookSpecificOutput;
    await send('UserPromptSubmit', { prompt: LIGHT });
    const [prompt] = /confirm \w+(?=")/.exec((await destroy()).permissionDecisionReason);
    await send('UserPromptSubmit', { prompt });
    expect((await destroy())?.permissionDecision).toBe(decision);
  });

  test.each([
    'bash',
    'cd db && zsh -l',
    'sudo bash -i',
    'ssh -p 22 web',
    'psql -h db -U app shop',
    'docker exec -it db sh',
  ])('%s opens a prompt', (line) => expect(openPrompt(line)).toBeDefined());

  test.each([
    ...[
      'bash -lc "ls"',
      'sh build.sh',
      'bash --version',
      'echo ls | sh',
      'bash <<EOF\nls\nEOF',
      'which bash',
      'npm run dev',
    ],
    ...[
      'ssh web uptime',
      'ssh -T git@host',
      'psql -c "select 1"',
      'psql -l',
      'sqlite3 a.db .tables',
      'mysql -e status',
    ],
  ])('%s opens none', (line) => expect(openPrompt(line)).toBeUndefined());
});

test('a patch gives what it writes to each file', () => {
  const parts = ['Add File: a\n+one\n+two', 'Update File: b\n@@ f\n keep\n-old\n+new\n@@\n+more', 'Delete File: c'];
  const moved = ['Update File: d', 'Move to: e\n@@\n-x\n+y', 'End Patch\n+not of the patch'];
  expect(patchEvent(`*** ${['Begin Patch', ...parts, ...moved].join('\n*** ')}`, '1')).toMatchObject({
    paths: ['a', 'b', 'c', 'd', 'e'],
    edits: [
      { path: 'a', newText: 'one\ntwo\n' },
      { path: 'b', oldText: 'keep\nold\n', newText: 'keep\nnew\n' },
      { path: 'b', oldText: '', newText: 'more\n' },
      { path: 'c', deleted: true },
      { path: 'd', deleted: true },
    ],
  });
});

test.each([
  [{ file_path: 'a', content: '' }, [{ path: 'a', newText: '' }]],
  [{ path: 'a', old_str: 'x', new_str: '' }, [{ path: 'a', oldText: 'x', newText: '' }]],
  [{ file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }] }, [{ path: 'a', oldText: 'x', newText: 'y' }]],
  [{ file_path: 'a', edits: [{ old_string: 'x', new_string: 'y' }, {}] }, []],
])('a write of %j gives its texts', (input, edits) => expect(fileEvent(input, '1').edits).toEqual(edits));
