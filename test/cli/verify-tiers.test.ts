import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, scratch, tiergate, writeFiles } from '../support/cli.js';
import { command } from '../support/in-process.js';
import { LEVELS, project, set } from '../support/policy.js';

const REPORT = 'state/verify-tiers-report.json';

async function committedProject() {
  const made = project();
  await made.run('compose');
  commitAll(made.folder);
  return made;
}

test('the report is the same bytes in any folder, with or without a base', async () => {
  const [first, second] = [await committedProject(), await committedProject()];
  expect((await first.run('verify-tiers')).status).toBe(0);
  expect(tiergate(second.path('roles'), ['verify-tiers', '--base', 'main']).status).toBe(0);
  expect(first.read(REPORT)).toBe(second.read(REPORT));
});

test('a finding has its file and line in every format', async () => {
  const { run, read, edit } = project();
  edit(LEVELS, set('tiers.T3.confirm', false));
  await run('compose');
  const file = `.tiergate/${LEVELS}`;
  const line =
    read(LEVELS)
      .split('\n')
      .findLastIndex((text) => text.includes('confirm: false')) + 1;
  const as = (format) => run('verify-tiers', '--format', format);
  expect([(await as('text')).status, (await as('text')).stdout]).toEqual([
    1,
    expect.stringContaining(`${file}:${line}:5: T3 does not ask`),
  ]);
  expect((await as('json')).json.findings).toMatchObject([
    { check: 'confirmation', file, line, remedy: 'Set confirm: true.' },
  ]);
  expect((await as('github')).stdout).toContain(
    `::error file=${file},line=${line},col=5,title=tiergate confirmation::T3 does not`,
  );
  expect((await as('sarif')).json.runs[0].results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: file },
    region: { startLine: line, startColumn: 5 },
  });
});

test("a file that does not load is annotated too, and a user's text cannot become a workflow command", async () => {
  const { run, edit } = project();
  edit('domains/a,b\n::stop-commands::x.yaml', 'tier: T1');
  const { status, stdout } = await run('verify-tiers', '--format', 'github');
  expect(status).toBe(2);
  expect(stdout).not.toMatch(/^::(?!error )/m);
  expect(stdout).toContain('file=.tiergate/domains/a%2Cb%0A%3A%3Astop-commands');
});

test('--base refuses a lowered floor, even if the folder moves', async () => {
  const { folder, run, path, edit } = await committedProject();
  edit(LEVELS, set('tiers.T3.floor.codeMaxRounds', 1));
  expect((await run('verify-tiers')).status).toBe(0);
  expect((await run('verify-tiers', '--base', 'main', '--json')).json).toMatchObject({
    findings: [{ check: 'base-floors' }],
    changes: [{ name: 'floor of T3', before: '"1/2/2/1"', after: '"1/2/1/1"' }],
  });
  renameSync(path(''), join(folder, '策略 v2'));
  expect((await run('verify-tiers', '--base', 'main', '--root', '策略 v2')).status).toBe(1);
});

test('--base sees a policy that was deleted, and takes the built-in one where the ref has none', async () => {
  const { folder, run, path, edit } = project();
  edit(LEVELS, set('tiers.T3.floor.codeMaxRounds', 3));
  commitAll(folder);
  rmSync(path(''), { recursive: true });
  expect((await run('verify-tiers', '--base', 'main')).stdout).toContain('lowered from 3 to 2');
  commitAll(folder);
  await run('init');
  await run('compose');
  expect((await run('verify-tiers', '--base', 'main', '--json')).json).toMatchObject({ ok: true, changes: [] });
});

test('--base with a ref that does not exist cannot run', () => {
  const folder = scratch();
  commitAll(folder);
  for (const ref of ['nope', '--output=x']) {
    const { status, stderr } = tiergate(folder, ['verify-tiers', `--base=${ref}`]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('names no commit')]);
  }
});

test('a policy cannot exempt its own folder from T3, wherever that is', async () => {
  const folder = scratch();
  const run = (...args) => command(folder, [...args, '--root', 'config/policy'], { PATH: process.env.PATH });
  tiergate(folder, ['init', 'config/policy']);
  await run('compose');
  commitAll(folder);
  expect((await run('verify-tiers')).status).toBe(0);
  writeFiles(folder, { 'config/policy/orchestration/vocabulary/team.yaml': 'lightPaths: [config/policy/]' });
  expect((await run('verify-tiers', '--json')).json.findings[0]).toMatchObject({ check: 'policy-edits' });
});
