import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { openPolicy } from '../../src/loading/snapshot.js';
import { intendedPlace } from '../../src/policy/layout.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { CLI, commitAll, emptyEnv, git, scratch, tiergate } from '../support/cli.js';
import { BASELINE, LEVELS, project } from '../support/policy.js';

test('the levels file is found in any letter case, and a policy without it is an error', async () => {
  const { folder, run, path, edit } = project();
  edit('orchestration/vocabulary/team.yaml', 'T3: { acts: [frobnicate] }');
  renameSync(path(LEVELS), path('orchestration/Levels.YAML'));
  expect((await run('init', '--json')).json.written).toEqual([]);
  expect((await run('grade', 'frobnicate it', '--json')).json.tier).toBe('T3');
  renameSync(path('orchestration/Levels.YAML'), path('orchestration/levels.yaml.bak'));
  await expect(openPolicy({ cwd: folder })).rejects.toThrow('levels.yaml: no such file');
  rmSync(path('orchestration'), { recursive: true });
  await expect(openPolicy({ cwd: folder })).rejects.toThrow('levels.yaml: no such file');
});

test('a policy folder in other letters is read, and one that is a dead link or holds a .yaml.txt is an error', async () => {
  const { folder, run, path, edit } = project();
  const team = 'orchestration/vocabulary/team.yaml';
  edit(team, 'T3: { acts: [frobnicate] }');
  commitAll(folder);
  renameSync(path(team), path(`${team}.txt`));
  await expect(openPolicy({ cwd: folder })).rejects.toThrow('no command reads');
  renameSync(path(`${team}.txt`), path(team));
  renameSync(join(folder, '.tiergate'), join(folder, '.Tiergate'));
  expect((await run('grade', 'frobnicate it', '--json')).json.tier).toBe('T3');
  rmSync(join(folder, '.Tiergate'), { recursive: true });
  symlinkSync('gone', join(folder, '.tiergate'));
  await expect(openPolicy({ cwd: folder })).rejects.toThrow('.tiergate');
});

test.each([
  ['orchestration/vocabulary/team.json', 'orchestration/vocabulary/team.yaml'],
  ['orchestration/vocabulary/terms.csv', undefined],
  ['domains/tsconfig.json', undefined],
  ['domains/shop.ymal', 'domains/shop.yaml'],
  ['roles/web/critic.yaml ', 'roles/web/critic.yaml'],
  ['orchestration/vocabulary/README.txt', undefined],
  ['orchestration/vocabulary/team.yaml.bak', undefined],
  ['orchestration/vocabulary/.gitkeep', undefined],
  ['orchestration/models.json', undefined],
  ['orchestration/scorer.json', undefined],
  ['suites/data/rows.json', undefined],
])('%j was meant to be %s', (path, meant) => {
  expect(intendedPlace(path)).toBe(meant);
});

test.each([
  [['.tiergate/state/local/snapshot.json', '.tiergate/orchestration/recovery.yaml'], false],
  [['orchestration/dags.yaml', 'domains/shop.yaml', 'roles/web/tasks.yml'], false],
  [['.tiergate/orchestration/vocabulary/team.yaml'], true],
  [['orchestration/baseline.yaml', 'domains/site.yaml', 'state/composed.json'], true],
])('%j is a policy: %s', (files, expected) => {
  const cwd = scratch(Object.fromEntries(files.map((file) => [file, ''])));
  expect(findWorkspace({ cwd }).root !== undefined).toBe(expected);
});

test('--base fails when even an unedited policy is deleted', async () => {
  const { folder, run, path } = project();
  commitAll(folder);
  rmSync(path(''), { recursive: true });
  expect(await run('verify-tiers', '--base', 'main', '--json')).toMatchObject({
    status: 1,
    json: { findings: [{ check: 'base-policy' }] },
  });
});

test('raises that run at once are all recorded', async () => {
  const { folder, read } = project();
  const domains = ['general', 'site', 'teaching', 'writing'];
  const raise = (domain) =>
    promisify(execFile)(process.execPath, [CLI, 'baseline', 'raise', domain, 'codeMaxRounds=5', '--reason', 'why'], {
      cwd: folder,
      env: emptyEnv(folder),
    });
  await Promise.all(domains.map(raise));
  const raised = parse(read(BASELINE)).history.filter(({ from }) => from);
  expect(raised.map(({ domain }) => domain).sort()).toEqual(domains);
});

test('a file that CI needs and git ignores is named when it is written', () => {
  const folder = scratch({ '.gitignore': '*.json\nsuites/\n' });
  git(folder, 'init', '-q');
  expect(tiergate(folder, ['init']).stderr).toContain('Git ignores .tiergate/suites/browse.yaml');
  expect(tiergate(folder, ['compose']).stderr).toMatch(
    /Git ignores .*\.tiergate\/state\/composed\.json, which CI needs/,
  );
});

test('an empty .git folder above the project is not its repository', () => {
  const outer = scratch({ 'app/index.js': '' });
  mkdirSync(join(outer, '.git'));
  expect(findWorkspace({ cwd: join(outer, 'app') }).project).toBe(join(outer, 'app'));
});
