import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { claudeCode } from '../../src/hosts/claude-code/host.js';
import { gearsInEffect } from '../../src/hosts/install/gears.js';
import { absoluteProgram, orBlock } from '../../src/hosts/install/hook-command.js';
import { siteOf } from '../../src/hosts/install/site.js';
import { guardFor } from '../../src/hosts/install/unattended.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { CLI, commitAll, git, scratch, writeFiles } from '../support/cli.js';
import { command, hookCall, scratchNode, startedIn } from '../support/in-process.js';

/** Two projects of one user. No real host is on the PATH. */
function user() {
  const base = scratch({ 'a/.git/HEAD': '', 'b/.git/HEAD': '' });
  const env = { HOME: join(base, 'home'), PATH: '' };
  const run = (project, ...args) => command(join(base, project), args, env);
  const read = (file) => (existsSync(join(base, file)) ? readFileSync(join(base, file), 'utf8') : undefined);
  /** Runs the command in the user's Codex settings, in this project. */
  const answer = (project, fields = {}, PATH = '') => {
    const [{ command }] = JSON.parse(read('home/.codex/hooks.json')).hooks.PreToolUse[0].hooks;
    const cwd = join(base, project);
    const call = { tool_name: 'Bash', tool_input: { command: 'terraform destroy' }, tool_use_id: '1' };
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: randomUUID(), cwd, ...call, ...fields });
    return spawnSync(command, { shell: true, cwd, env: { ...env, PATH }, input, encoding: 'utf8' });
  };
  return { base, run, read, answer, denies: (project) => answer(project).stdout.includes('"deny"') };
}

describe("hooks in the user's settings", () => {
  test('act in the projects that were installed, each in its mode, and go with the last', async () => {
    const { run, read, denies } = user();
    await run('a', 'install', 'codex');
    const hooks = read('home/.codex/hooks.json');
    expect([denies('a'), denies('b')]).toEqual([true, false]);
    expect((await run('b', 'doctor')).stdout).toContain('not installed');
    await run('b', 'install', 'codex', '--watch');
    expect([denies('a'), denies('b')]).toEqual([true, false]);
    await run('a', 'uninstall', 'codex');
    // Codex trusts a hook by its text.
    expect(read('home/.codex/hooks.json')).toBe(hooks);
    expect(denies('a')).toBe(false);
    await run('b', 'uninstall', 'codex');
    expect([read('home/.codex/hooks.json'), read('home/.codex/tiergate-projects.json')]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test('block the project whose copy of Tiergate is gone, and no other', async () => {
    const { base, run, read, answer } = user();
    await run('a', 'install', 'codex');
    writeFiles(base, {
      'home/.codex/tiergate-projects.json': read('home/.codex/tiergate-projects.json').replace('/dist/', '/gone/'),
    });
    expect([answer('a').status, answer('b').status]).toEqual([2, 0]);
    expect((await run('a', 'doctor')).stdout).toContain('the installed command failed');
  });

  test('stop an event that they cannot read only where they enforce', async () => {
    const { run, answer } = user();
    const garbled = (project) => answer(project, { session_id: undefined });
    await run('a', 'install', 'codex');
    expect([garbled('a'), garbled('b')]).toMatchObject([{ status: 2 }, { status: 0, stdout: '' }]);
    await run('b', 'install', 'codex', '--watch');
    expect(garbled('b')).toMatchObject({ status: 0, stdout: expect.stringContaining('could not run') });
  });

  test('outlive their Node, and the copy of Tiergate of a project that they only watch', async () => {
    const { base, run, read, answer } = user();
    await run('a', 'install', 'codex', '--watch');
    const [hooks, list] = ['hooks.json', 'tiergate-projects.json'].map((name) => `home/.codex/${name}`);
    writeFiles(base, {
      [hooks]: read(hooks).replaceAll('PATH=\\"', '$&/gone'),
      [list]: read(list).replace('/dist/', '/gone/'),
    });
    expect(['a', 'b'].map((project) => answer(project, {}, scratchNode()).status)).toEqual([0, 0]);
  });

  test('go with the last project that still exists', async () => {
    const { base, run, read } = user();
    for (const project of ['a', 'b']) await run(project, 'install', 'codex');
    rmSync(join(base, 'b'), { recursive: true });
    await run('a', 'uninstall', 'codex');
    expect(read('home/.codex/hooks.json')).toBeUndefined();
  });

  test('serve a project before, during and after a --user install', async () => {
    const { run, denies } = user();
    await run('a', 'install', 'codex');
    await run('b', 'install', 'codex', '--user', '--watch');
    expect([denies('a'), denies('b')]).toEqual([true, false]);
    await run('b', 'install', 'codex', '--user');
    expect(denies('b')).toBe(true);
    await run('b', 'uninstall', 'codex', '--user');
    expect([denies('a'), denies('b')]).toEqual([true, false]);
  });

  test.each(['install', 'uninstall'])("%s takes the hooks of version 0.1 out of the project's file", async (name) => {
    const { base, run, read } = user();
    const handler = { type: 'command', command: `"${process.execPath}" "${CLI}" hook codex || exit 2`, timeout: 30 };
    const theirs = { hooks: [{ type: 'command', command: 'lint' }] };
    writeFiles(base, {
      'a/.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [theirs, { hooks: [handler] }] } }),
    });
    expect((await run('a', 'doctor')).stdout).toContain('it denies, but');
    await run('a', name, 'codex');
    expect(JSON.parse(read('a/.codex/hooks.json'))).toEqual({ hooks: { PreToolUse: [theirs] } });
    expect((await run('a', 'doctor')).stdout).toContain(name === 'install' ? 'not checked: "codex"' : 'not installed');
  });
});

test('doctor says when each host that runs the hooks was last heard from', async () => {
  const { base, run } = user();
  await run('a', 'install', 'claude-code');
  const event = {
    hook_event_name: 'beforeSubmitPrompt',
    conversation_id: 's',
    prompt: 'Fix a typo',
    workspace_roots: [join(base, 'a')],
  };
  await hookCall(base, 'claude-code', JSON.stringify(event));
  expect((await run('a', 'doctor')).stdout).toMatch(/not yet heard from it here\n +last heard from cursor, .*: \d{4}-/);
});

test('doctor, in a worktree, says which installs of the main checkout do not load there', async () => {
  const { base, run } = user();
  rmSync(join(base, 'a/.git'), { recursive: true });
  commitAll(join(base, 'a'));
  git(join(base, 'a'), 'worktree', 'add', '--detach', '../tree');
  for (const host of ['claude-code', 'copilot', 'cursor', 'qwen-code']) await run('a', 'install', host);
  const missing = { ok: false, detail: expect.stringContaining('not in this worktree') };
  expect((await run('tree', 'doctor', '--json')).json.hosts).toMatchObject([
    { ok: true },
    missing,
    missing,
    { ok: true },
  ]);
});

test('doctor finds no fault with the settings of a host that has no guard', async () => {
  const { base, run } = user();
  for (const file of ['.cursor/hooks.json', '.claude/settings.json', '.dsh/profiles/web/cordis.patch.yml'])
    writeFiles(base, { [`home/${file}`]: '{ broken' });
  await run('a', 'install', 'qwen-code');
  expect((await run('a', 'doctor', '--json')).json).toMatchObject({ ok: true, hosts: [{ host: 'qwen-code' }] });
});

test.each([
  ['C:\\Program Files\\nodejs\\node.exe', 'node "C:/my apps/dist/cli.cjs"'],
  ['C:\\nvm\\v22.1.0\\node.exe', 'C:/nvm/v22.1.0/node.exe "C:/my apps/dist/cli.cjs"'],
])('on Windows, the command for %s starts with a bare word and has no ||', (execPath, command) => {
  const machine = { platform: 'win32', execPath };
  expect(orBlock(absoluteProgram('C:\\my apps\\dist\\cli.cjs', machine), machine)).toBe(command);
});

test("Homebrew's Node is named by the link that outlives an upgrade", async () => {
  const brew = scratch({ 'opt/node@22/bin/node': '' });
  const machine = { platform: 'darwin', execPath: `${brew}/Cellar/node@22/22.1.0/bin/node` };
  expect(absoluteProgram('/a $b/cli.cjs', machine)).toBe(`"${brew}/opt/node@22/bin/node" "/a \\$b/cli.cjs"`);
});

describe('--gateway', () => {
  const LOCAL = 'a/.claude/settings.local.json';
  const MODELS = `providers: { main: { wire: anthropic, baseUrl: "http://127.0.0.1:9" } }
gears: { fast: [{ provider: main, model: small }], slow: [{ provider: main, model: big }] }\n`;

  async function withModels(files = {}) {
    const made = user();
    await made.run('a', 'init');
    writeFiles(made.base, { 'a/.tiergate/orchestration/models.yaml': MODELS, ...files });
    return made;
  }

  test.each([undefined, '{\n  "env": {\n    "A": "1"\n  }\n}\n'])(
    'is offered, kept and taken back (%#)',
    async (before) => {
      const { run, read } = await withModels(before && { [LOCAL]: before });
      expect((await run('a', 'install', 'claude-code')).stderr).toContain('--gateway');
      const plain = read(LOCAL);
      await run('a', 'install', 'claude-code', '--gateway');
      expect(JSON.parse(read(LOCAL)).env).toMatchObject({
        ANTHROPIC_BASE_URL: 'http://127.0.0.1:8484',
        ANTHROPIC_MODEL: 'auto',
      });
      expect((await run('a', 'install', 'claude-code', '--json')).json.changes).toEqual([]);
      await run('a', 'install', 'claude-code', '--no-gateway');
      expect(read(LOCAL)).toBe(plain);
      await run('a', 'install', 'claude-code', '--gateway');
      await run('a', 'uninstall', 'claude-code');
      expect(read(LOCAL)).toBe(before);
    },
  );

  test.each([
    ['claude-code', 'sets ANTHROPIC_BASE_URL'],
    ['codex', "no model on the host's wire, openai-responses"],
    ['cursor', 'takes no --gateway'],
  ])('is refused for %s when it cannot work', async (host, cause) => {
    const { run } = await withModels({ [LOCAL]: '{"env": {"ANTHROPIC_BASE_URL": "https://proxy.invalid"}}' });
    expect(await run('a', 'install', host, '--gateway')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });

  test('doctor says whether the lead really changes gear', async () => {
    let status = 200;
    const server = createServer((_, response) => response.writeHead(status).end()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    onTestFinished(() => void vi.unstubAllEnvs());
    const cwd = scratch({ '.git/HEAD': '' });
    vi.stubEnv('CLAUDE_CONFIG_DIR', join(cwd, 'home'));
    vi.stubEnv('ANTHROPIC_MODEL', undefined);
    const policy = { models: { hosts: { 'claude-code': { fast: 'haiku', slow: 'opus' } } } };
    const gears = async () =>
      gearsInEffect(claudeCode, await claudeCode.installer(), { workspace: findWorkspace({ cwd }) }, policy);
    expect(await gears()).toMatch(/^the lead stays on the model that you pick.*members use haiku \(fast\) and opus/);
    const env = { ANTHROPIC_MODEL: 'auto', ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` };
    writeFiles(cwd, { '.claude/settings.json': JSON.stringify({ env }) });
    expect(await gears()).toContain('changes gear through the gateway');
    status = 503;
    expect(await gears()).toContain('does not answer');
  });
});

test.each([
  ['claude -p {prompt}', { guardArgs: ['--settings', expect.stringContaining('hook claude-code')] }],
  ['npx -y pi@1 -p', { guardArgs: ['-e', expect.stringMatching(/pi\.js$/)] }],
  ['qwen -p', {}],
  ['env A=1 /opt/bin/codex exec', { refused: expect.stringContaining('Codex would run unguarded') }],
  ['cursor-agent -p', { refused: expect.stringContaining('install cursor --user') }],
  ['./agent.sh codex', { warning: expect.stringContaining('is not a host') }],
])('in a guarded project, run prepares the command %s', async (line, expected) => {
  const { base, run } = user();
  for (const host of ['qwen-code', 'cursor']) await run('a', 'install', host);
  const prepare = () => guardFor({ command: line.split(' ') }, siteOf({}), BUILTIN_POLICY);
  const prepared = startedIn(join(base, 'a'), { HOME: join(base, 'home') }, prepare);
  expect(await prepared.catch(({ message }) => ({ refused: message }))).toEqual(expected);
});
