import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, emptyEnv, git, REPO, scratch, writeFiles } from '../support/cli.js';
import { LEVELS, project, set } from '../support/policy.js';

const { steps } = parse(readFileSync(join(REPO, 'action.yml'), 'utf8')).runs;

/** Runs the action's steps as a runner does, on a pull request that `change` makes. */
async function runAction(text, change) {
  const made = project();
  await made.run('compose');
  commitAll(made.folder);
  const inputs = { text, root: '', base: git(made.folder, 'rev-parse', 'HEAD').trim() };
  change(made);
  commitAll(made.folder);
  const runner = scratch({ output: '', summary: '' });
  const results = steps.map(({ run, env = {} }) => {
    const given = Object.entries(env).map(([name, value]) => [name, inputs[/inputs\.(\w+)/.exec(value)[1]]]);
    return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
      cwd: made.folder,
      encoding: 'utf8',
      env: emptyEnv(runner, {
        ...Object.fromEntries(given),
        GITHUB_ACTION_PATH: REPO,
        GITHUB_OUTPUT: join(runner, 'output'),
        GITHUB_STEP_SUMMARY: join(runner, 'summary'),
      }),
    });
  });
  const read = (name) => readFileSync(join(runner, name), 'utf8');
  const log = results.map(({ stdout }) => stdout).join('');
  return { statuses: results.map(({ status }) => status), log, output: read('output'), summary: read('summary') };
}

test('a typo fix passes and asks nobody, though the verifier leaves a new report', async () => {
  const result = await runAction('Fix a typo', ({ folder }) => writeFiles(folder, { 'README.md': 'Hello' }));
  expect(result).toMatchObject({ statuses: [0, 0, 0, 0], output: 'tier=T1\nneeds-confirmation=false\n' });
});

test('a migration under a light title needs confirmation, and the title stays text', async () => {
  const title = '--help $(exit 1) <img src=x> small fix';
  const result = await runAction(title, ({ folder }) => writeFiles(folder, { 'db/migrations/001.sql': 'select 1' }));
  expect(result).toMatchObject({ statuses: [0, 0, 0, 0], output: 'tier=T3\nneeds-confirmation=true\n' });
  expect(result.summary).toMatch(/^### Tiergate: T3\n\n( {4}.*\n)+$/);
});

test('a weakened policy is refused with an annotation', async () => {
  const result = await runAction('Tidy up', ({ edit }) => edit(LEVELS, set('tiers.T3.floor.codeMaxRounds', 1)));
  expect(result.statuses).toEqual([0, 0, 1, 0]);
  expect(result.log).toContain('::error file=.tiergate/orchestration/levels.yaml');
});

test('the sample workflow runs no package manager in the project', () => {
  const { jobs } = parse(readFileSync(join(REPO, 'docs/examples/tiergate.yml'), 'utf8'));
  expect(jobs.policy.steps.map(({ uses }) => uses)).toEqual([
    'actions/checkout@v4',
    'actions/setup-node@v4',
    expect.stringMatching(/^[\w-]+\/tiergate@/),
  ]);
});
