import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gradeTask, openPolicy } from '../../src/index.js';
import { emptyEnv, REPO, scratch, tiergate } from '../support/cli.js';

// The archive holds a project and a home folder as release 0.1.0 (commit 58a23e1) left them, with version 1 of every
// stored format. It must never be written again by a later release.

const INSTALLED = [
  'project/.claude/settings.local.json',
  'project/.codex/hooks.json',
  'project/.pi/extensions/tiergate.js',
  'home/.dsh/profiles/web/cordis.patch.yml',
];

/** The project, after its package has been upgraded to this build. */
function upgraded() {
  const folder = scratch();
  // The files get today's time, or the sessions would be cleared as old.
  execFileSync('tar', ['-xmzf', join(import.meta.dirname, 'version-1.tar.gz'), '--no-same-owner', '-C', folder]);
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  for (const file of INSTALLED) {
    const text = read(file).replaceAll('/tmp/v1/tiergate/', REPO).replaceAll('/tmp/v1/node', process.execPath);
    writeFileSync(join(folder, file), text);
  }
  const project = join(folder, 'project');
  const env = { HOME: join(folder, 'home'), TMPDIR: scratch(), CLAUDE_PROJECT_DIR: project };
  const hook = (session_id, hook_event_name, fields) => {
    const { command } = JSON.parse(read(INSTALLED[0])).hooks[hook_event_name][0].hooks[0];
    const input = JSON.stringify({ session_id, hook_event_name, cwd: project, ...fields });
    return spawnSync(command, { shell: true, input, cwd: project, env: emptyEnv(env.HOME, env), encoding: 'utf8' })
      .stdout;
  };
  return { project, read, hook, run: (...args) => tiergate(project, args, { env }) };
}

test('the edited policy keeps each edit, and verifies once it is composed again', async () => {
  const { project, run } = upgraded();
  const policy = await openPolicy({ cwd: project });
  const tierOf = (task) => gradeTask(policy.grading, { text: '', ...task }).tier;
  const heavy = [
    { text: '封账' },
    { text: 'void the shipment' },
    { paths: ['src/journal/a.ts'] },
    { commands: ['shipit promote'] },
  ];
  expect(heavy.map(tierOf)).toEqual(['T3', 'T3', 'T3', 'T3']);
  const lighter = [
    { text: 'patch the kernel' },
    { text: 'steer around the database, fix the typo' },
    { commands: ['docker push app'] },
  ];
  expect(lighter.map(tierOf)).toEqual(['T2', 'T2', 'T1']);
  expect(policy.baseline.domains).toMatchObject({ mobile: { codeMaxRounds: 3 }, development: { codeMaxRounds: 4 } });
  expect(policy.models.routing.tasks.maxUsd).toBe(5);
  expect(run('compose').status).toBe(0);
  const { ok, findings, checks } = run('verify-tiers', '--base', 'main', '--json').json;
  expect({ ok, findings }).toEqual({ ok: true, findings: [] });
  expect(checks.find(({ id }) => id === 'gate-evidence').notes[0]).toContain('1 high');
});

test('the ledgers give every run, round and cost', () => {
  const { runs, damaged } = upgraded().run('runs', '.', '--json').json;
  expect(damaged).toEqual([]);
  const lines = runs.map(({ source, tier, reviewRounds, findings }) =>
    [source, tier, reviewRounds, findings.high].join(' '),
  );
  expect(lines.sort()).toEqual([
    'claude-code T2 2 1',
    'claude-code T3 0 0',
    'claude-code T3 0 0',
    'cli T1 0 0',
    'cli T1 0 0',
    'gateway T1 0 0',
    'gateway T3 0 0',
  ]);
  expect(runs.flatMap(({ source, spend }) => (source === 'gateway' ? spend.usd : [])).sort()).toEqual([
    expect.closeTo(0.0014, 6),
    expect.closeTo(0.014, 6),
  ]);
});

test('through the hook command that was installed, each session still owes what it owed', () => {
  const { project, hook } = upgraded();
  expect(hook('open', 'Stop')).toMatch(/"block".*T3.*review/);
  expect(hook('reviewed', 'Stop')).not.toContain('"block"');
  const tool_input = { file_path: join(project, 'src/auth/keys.ts'), content: 'export const key = load();\n' };
  expect(hook('waiting', 'PreToolUse', { tool_name: 'Write', tool_input, tool_use_id: 'again' })).toContain('"ask"');
});

test('the unfinished run goes on, and repeats nothing', () => {
  const { run, read } = upgraded();
  const { tasks } = run('run', '--resume', '--limit', '1', '--json').json;
  expect(tasks.map(({ status }) => status)).toEqual(['applied', 'applied', 'applied']);
  expect(read('project/log')).toBe('xxx');
});

test('the trained model decides as it did', () => {
  const { json } = upgraded().run(
    'recovery',
    'decide',
    'sort',
    '--stderr',
    'deadlock detected in worker pool',
    '--json',
  );
  expect(json).toMatchObject({
    plan: ['escalate'],
    basis: 'learned',
    cap: expect.closeTo(0.19751, 5),
    solveChance: expect.closeTo(0.747386, 5),
  });
});

test("the installed settings are taken back, and the user's own stay", () => {
  const { project, run, read } = upgraded();
  for (const host of ['claude-code', 'codex', 'pi', 'dsh']) expect(run('uninstall', host).status).toBe(0);
  expect(read(INSTALLED[0])).toBe('{\n  "model": "opus"\n}\n');
  expect(read(INSTALLED[3])).toBe('# my patch\n- id: llm\n  config:\n    model: mine\n');
  const left = execFileSync('git', ['ls-files', '--others', '.claude', '.codex', '.pi'], {
    cwd: project,
    encoding: 'utf8',
  });
  expect(left).toBe('');
});
