import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { hookEntries } from '../../src/hosts/claude-code/install.js';
import { HookSettings } from '../../src/hosts/install/hook-settings.js';
import { hostIds } from '../../src/hosts/registry.js';
import { ledger } from '../guard/ledger.js';
import { commitAll, git, REPO, scratch } from '../support/cli.js';
import { command, scratchNode } from '../support/in-process.js';
import { LEVELS, project as policyProject, set } from '../support/policy.js';

const PATCH = '.home/.dsh/profiles/work/cordis.patch.yml';
const LOCAL = '.claude/settings.local.json';
const CODEX_HOOKS = '.home/.codex/hooks.json';
const THEIRS = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] }] };
const USER_FILES = {
  '.git/HEAD': '',
  [LOCAL]: `\uFEFF{\r\n\t"model": "opus",\r\n\t"permissions": {"allow": ["Bash(ls)"]},\r\n\t"hooks": ${JSON.stringify(THEIRS)}\r\n}`,
  '.claude/agents/tiergate-mine.md': 'my own',
  '.codex/config.toml': 'model = "x"\n',
  '.cursor/hooks.json': '{"version":1,"hooks":{"stop":[{"command":"lint"}]}}',
  '.home/.qwen/settings.json': '{\n  // mine\n  "hooks": { /* none yet */ },\n  "ui": {} // too\n}\n',
  [PATCH]: `# my patch
- id: llm
  config:
    key: !!js process.env.KEY # secret
- id: agent-teams
  config:
    stateDir: teams
    executionPrompt: !!js "'a' + 'b'"
    profiles:
      mine:
        members: [{ name: a }]
`,
};

function filesOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !name.startsWith('.tiergate'));
  return Object.fromEntries(
    names.map((name) => [name, statSync(join(folder, name)).isFile() && readFileSync(join(folder, name), 'utf8')]),
  );
}

describe.each(hostIds())('%s', (host) => {
  test('installs once, proves a denial, and is taken back to the byte', async () => {
    const project = scratch(USER_FILES);
    const run = (...args) => command(project, args);
    const before = filesOf(project);
    expect((await run('install', host, '--dry-run')).stdout).toMatch(/^\+/m);
    expect(filesOf(project)).toEqual(before);
    await run('install', host, '--watch');
    expect(await run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('only watches') });
    expect(await run('install', host)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^(\+{3} b\/|Updated )/m),
    });
    expect((await run('install', host, '--json')).json.changes).toEqual([]);
    expect((await run('doctor', '--json')).json).toMatchObject({ ok: true, hosts: [{ host, ok: true }] });
    expect(ledger(project)).toEqual([]);
    const { status, stderr } = await run('uninstall', host);
    expect([status, stderr.includes('all your projects')]).toEqual([0, host === 'dsh']);
    expect(filesOf(project)).toEqual(before);
  });
});

test("the user's settings are shown as a diff, and Tiergate's own files by name, or whole in a dry run", async () => {
  const project = scratch(USER_FILES);
  const shown = async (...args) => (await command(project, [...args, 'claude-code'])).stdout;
  const reviewer = '.claude/agents/tiergate-reviewer.md';
  expect(await shown('install', '--dry-run')).toMatch(/^\+name: tiergate-reviewer/m);
  for (const [name, sign, verb] of [
    ['install', '\\+', 'Wrote'],
    ['uninstall', '-', 'Removed'],
  ]) {
    const stdout = await shown(name);
    expect(stdout).toMatch(new RegExp(`^${sign}.*hook claude-code[^]*^${verb} \\S*${reviewer}$`, 'm'));
    expect(stdout).not.toContain('name: tiergate-reviewer');
  }
});

test('doctor fails when nothing is installed, when hooks are off, and when the installed command is broken', async () => {
  const project = scratch({ '.git/HEAD': '' });
  const doctor = () => command(project, ['doctor']);
  expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('not installed') });
  await command(project, ['install', 'claude-code']);
  const settings = readFileSync(join(project, LOCAL), 'utf8');
  writeFileSync(join(project, LOCAL), settings.replace('{', '{"disableAllHooks": true,'));
  expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('disableAllHooks') });
  writeFileSync(join(project, LOCAL), settings.replaceAll('/dist/', '/gone/'));
  expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('the installed command failed') });
});

test("the project's own dependency goes into the shared settings, by a path that holds for everyone", async () => {
  const project = scratch({ '.git/HEAD': '', 'dotfiles/settings.json': '{ "model": "opus" }\n' });
  for (const folder of ['node_modules', '.claude']) mkdirSync(join(project, folder));
  symlinkSync(REPO, join(project, 'node_modules/tiergate'));
  symlinkSync('../dotfiles/settings.json', join(project, '.claude/settings.json'));
  await command(project, ['install', 'claude-code']);
  expect(
    JSON.parse(readFileSync(join(project, 'dotfiles/settings.json'), 'utf8')).hooks.PreToolUse[0].hooks,
  ).toMatchObject([
    {
      command: expect.stringMatching(/^node [^$]*'\/node_modules\/tiergate\/dist\/cli\.cjs'/),
      onFailure: 'block',
    },
  ]);
  expect(await command(join(project, 'dotfiles'), ['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('top folder'),
  });
  expect(lstatSync(join(project, '.claude/settings.json')).isSymbolicLink()).toBe(true);
  await command(project, ['install', 'pi']);
  expect(readFileSync(join(project, '.pi/extensions/tiergate.js'), 'utf8')).toContain('"../../node_modules/tiergate/');
  expect((await command(project, ['doctor', '--json'], { PATH: scratchNode() })).json).toMatchObject({
    ok: true,
    hosts: [{}, { host: 'pi' }],
  });
});

test.each([
  ['claude-code', LOCAL, '{\r\n  "model": "opus",\n  "env": {}\r\n}\n'],
  ['claude-code', LOCAL, '{\r  "model": "opus"\r}\r'],
  ['dsh', PATCH, '- id: a\r\n  config: {}\n- id: b'],
  ['dsh', PATCH, '- id: a\n\n\n'],
  ['dsh', PATCH, '# The header of a new profile.\n# Its second line.\n[]\n'],
  ['dsh', PATCH, '# A header.\n\n# About a.\n- id: a\n# The end.\n'],
])('%s gives %s back with its own line ends (%#)', async (host, file, text) => {
  const project = scratch({ '.git/HEAD': '', [file]: text });
  for (const name of ['install', 'uninstall']) expect((await command(project, [name, host])).status).toBe(0);
  expect(readFileSync(join(project, file), 'utf8')).toBe(text);
});

test.each(['claude-code', 'copilot', 'cursor'])(
  "git leaves out the file with this machine's paths for %s",
  async (host) => {
    const project = scratch();
    commitAll(project);
    const exclude = () => readFileSync(join(project, '.git/info/exclude'), 'utf8');
    const before = exclude();
    expect((await command(project, ['install', host])).stderr).toContain('Do not commit');
    expect(git(project, 'status', '--short', '-uall')).toMatch(/^(?:.*\.md\n)+$/);
    await command(project, ['uninstall', host]);
    expect(exclude()).toBe(before);
  },
);

test('settings that were empty outlive the uninstall, also behind a link', async () => {
  const project = scratch({ '.git/HEAD': '', '.home/.codex/x': '', 'dotfiles/hooks.json': '{}\n' });
  symlinkSync('../../dotfiles/hooks.json', join(project, CODEX_HOOKS));
  const before = filesOf(project);
  for (const name of ['install', 'uninstall']) await command(project, [name, 'codex']);
  expect(filesOf(project)).toEqual(before);
});

const SECRETS = { env: { DB: 'postgres://u:private@db' }, hooks: { Stop: [{ command: 'PGPASSWORD=private psql' }] } };

test.each([
  ['claude-code', LOCAL, JSON.stringify(SECRETS)],
  ['claude-code', LOCAL, JSON.stringify({ hooks: SECRETS.hooks, note: 'private' }, null, 2)],
  ['codex', CODEX_HOOKS, JSON.stringify(SECRETS)],
  ['dsh', PATCH, '[{ id: agent-teams, config: { url: "postgres://u:private@db" } }] # private\n'],
])("the diffs for %s show nothing of the user's (%#)", async (host, file, text) => {
  const project = scratch({ '.git/HEAD': '', [file]: text });
  for (const name of ['install', 'uninstall']) {
    const { stdout, stderr } = await command(project, [name, host]);
    expect(stdout).toMatch(/^[-+].*(hook [\w-]+|dsh\.js)/m);
    expect(stdout + stderr).not.toContain('private');
  }
  expect(readFileSync(join(project, file), 'utf8')).toContain('private');
});

test('a policy that AgentTeams cannot take is refused with its line', async () => {
  const made = policyProject();
  made.edit(LEVELS, set('targets', { dsh: { tools: { write: ['edit', 'run_code'] } } }));
  const lines = readFileSync(join(made.folder, '.tiergate', LEVELS), 'utf8').split('\n');
  const place = `.tiergate/${LEVELS}:${lines.findIndex((line) => line.includes('run_code')) + 1}:`;
  for (const args of [
    ['install', 'dsh'],
    ['compose', '--target', 'dsh'],
  ])
    expect(await made.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(place) });
});

test.each([
  ['claude-code', LOCAL, '{\n  "model"： "opus"\n}', /settings\.local\.json:2:.*full-width/s],
  ['claude-code', '.claude/agents/tiergate-reviewer.md', 'mine', /not a file that Tiergate wrote/],
  ['codex', CODEX_HOOKS, '{"hooks": []}', /"hooks" is not an object/],
  ['dsh', PATCH, '- id: agent-teams\n  config:\n    profiles:\n      light: {}\n', /yml:4: "light" is a name/],
  ['dsh', PATCH, '- id: agent-teams\n  config:\n    maxMembers: 2\n', /yml:3: maxMembers is below/],
  ['dsh', PATCH, '- id: agent-teams\n  config: !!js load()\n', /yml:2: "config" of agent-teams is not a plain mapping/],
])('%s refuses a %s that it cannot merge, and writes nothing (%#)', async (host, file, text, message) => {
  const project = scratch({ '.git/HEAD': '', [file]: text });
  const before = filesOf(project);
  expect(await command(project, ['install', host])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(filesOf(project)).toEqual(before);
});

test("the DSH patch keeps one agent-teams item, and makes room for the user's profiles", async () => {
  const more = ['b', 'c'].map((name) => `      ${name}: { members: [{ name: a }] }\n`).join('');
  const project = scratch({ ...USER_FILES, [PATCH]: USER_FILES[PATCH] + more });
  await command(project, ['install', 'dsh']);
  const text = readFileSync(join(project, PATCH), 'utf8');
  const [, teams, { insert }] = parse(text, { logLevel: 'silent' });
  expect(Object.keys(teams.config.profiles)).toEqual(['mine', 'b', 'c', 'light', 'general-t2', 'general-t3']);
  expect(insert).toMatchObject([{ id: 'tiergate', config: { stateDir: 'teams', domains: ['general'] } }]);
  expect(text).toContain('key: !!js process.env.KEY # secret');
});

test('what the user adds to a DSH item that Tiergate made outlives the uninstall', async () => {
  const project = scratch({ '.git/HEAD': '', [PATCH]: '# comment\n[]\n' });
  const file = join(project, PATCH);
  await command(project, ['install', 'dsh']);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^( +)memberMaxDepth/m, '$1memberModel: m\n$&'));
  await command(project, ['uninstall', 'dsh']);
  expect(readFileSync(file, 'utf8')).toMatch(/^# comment\n+- id: agent-teams\n {2}config:\n {4}memberModel: m\n$/);
});

test('adding the hooks keeps any settings, and removing them restores the text', () => {
  const settings = fc.tuple(
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2, stringUnit: 'grapheme' })),
    fc.boolean(),
  );
  const file = new HookSettings('f');
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, '\t'), ([others, hasHooks], indent) => {
      const text = JSON.stringify({ ...(hasHooks && { hooks: THEIRS }), ...others, model: 'x' }, null, indent);
      const added = file.withEntries(text, hookEntries('tiergate', false));
      expect({ ...JSON.parse(added), hooks: 0 }).toEqual({ ...JSON.parse(text), hooks: 0 });
      expect(file.withEntries(added, {})).toBe(text);
    }),
    { seed: 5, numRuns: 40 },
  );
});

test('agent files give each member the model of its gear and the tools of its suites', async () => {
  const filesFor = async (host) =>
    Object.fromEntries(
      (await command(scratch(), ['compose', '--target', host, '--json'])).json.files.map(({ path, text }) => [
        path.split('/').at(-1),
        text,
      ]),
    );
  const claude = await filesFor('claude-code');
  const front = (name) => parse(claude[`tiergate-${name}.md`].split('---')[1]);
  expect(front('reviewer')).toMatchObject({
    name: 'tiergate-reviewer',
    model: 'opus',
    tools: 'Read, Grep, Glob, Bash',
  });
  expect([front('generalist').model, front('generalist-slow').model]).toEqual(['haiku', 'opus']);
  expect((await filesFor('codex'))['tiergate-reviewer.toml']).toMatch(
    /^model = "gpt-6\.2-sol"\ndeveloper_instructions = ".*VERDICT/m,
  );
});

test.each([[[]], [['--user']]])('doctor, run in the home folder, finds an install with %j sound', async (flags) => {
  const home = scratch();
  const run = (...args) => command(home, args, { HOME: home });
  await run('install', 'claude-code', ...flags);
  expect((await run('doctor', '--json')).json).toMatchObject({ ok: true, hosts: [{ host: 'claude-code' }] });
});
