import { spawnSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convertEverything, diskState } from '../rescue/disk.js';
import { commitAll, git, writeFiles } from '../support/cli.js';
import { CHECK, project, RIGHT, SMALL, STAND_IN, WRONG } from './project.js';

const hasLfs = spawnSync('git', ['lfs', 'version']).status === 0;

test('outputs that a filter strips, line ends and permissions survive the change and its undo', async () => {
  const { run, cli, folder } = project(
    { attempt: { append: { 'answer.txt': ' right', notebook: 'more\n', script: 'b\n' }, write: { key: null } } },
    { notebook: 'cell\nOUTPUT\n', script: 'a\n', key: 'k' },
  );
  convertEverything(folder);
  commitAll(folder);
  for (const path of ['script', 'key']) chmodSync(join(folder, path), 0o600);
  const before = diskState(folder);
  const { task } = await run(SMALL);
  expect(diskState(folder)).toMatchObject({ notebook: `${before.notebook}more\n`, script: '600 a\nb\n' });
  expect([(await cli('rescue', task.undo)).status, diskState(folder)]).toEqual([0, before]);
});

test.each([
  [
    'an encrypting filter',
    ['config filter.x.clean base64', 'config filter.x.smudge false', 'config filter.x.required true'],
    'x',
  ],
  ...(hasLfs ? [['Git LFS', ['lfs install --local'], 'lfs']] : []),
])(
  "under %s the agent works on the real content, which stays out of the user's repository",
  async (_, setup, filter) => {
    const { run, cli, folder, read } = project({
      attempt: { shell: 'echo right >> data; git stash; git stash pop; cp data answer.txt' },
    });
    for (const line of setup) git(folder, ...line.split(' '));
    writeFiles(folder, { '.gitattributes': `data filter=${filter}\n`, data: 'plain\n' });
    commitAll(folder);
    const objects = git(folder, 'count-objects');
    const { task } = await run(SMALL);
    expect([read('data'), read('answer.txt'), git(folder, 'count-objects')]).toEqual([
      'plain\nright\n',
      'plain\nright\n',
      objects,
    ]);
    await cli('rescue', task.undo);
    expect(read('data')).toBe('plain\n');
  },
);

test("the agent's git leaves the user's stash and global config alone", async () => {
  const shell = 'git stash; git stash pop; git config --global user.name agent';
  const { run, folder, home } = project(
    { attempt: { ...RIGHT, shell: `git checkout .; ${shell}; echo right > answer.txt` } },
    { notes: '' },
  );
  writeFiles(folder, { notes: 'mine' });
  git(folder, 'stash');
  await run(SMALL);
  expect([git(folder, 'show', 'stash:notes'), diskState(home)['.gitconfig']]).toEqual(['mine', undefined]);
});

test('a write through an absolute link is a change like any other', async () => {
  const { run, folder, read } = project({ attempt: { write: { link: 'wrong' } } });
  symlinkSync(join(folder, 'answer.txt'), join(folder, 'link'));
  expect([(await run(SMALL)).task.attempts[0].verdict, read('answer.txt')]).toEqual(['AssertionError', 'start']);
});

test.each([{ killed: true }, { exit: 137 }, { exit: 1 }])(
  'nothing of an agent that ends with %j is applied or built on',
  async (end) => {
    const { run, read } = project(
      { attempt: { write: { 'answer.txt': 'right', notes: '' }, ...end }, reflect: RIGHT },
      { notes: 'mine' },
    );
    const { task } = await run(SMALL);
    expect([read('notes'), task.attempts.map(({ verdict }) => verdict)]).toEqual(['mine', ['crashed', undefined]]);
  },
);

test.each(['node_modules/dep/answer', 'ignored'])('a check that passes only through %s is no pass', async (path) => {
  const { run, read } = project(
    { attempt: { write: { ...WRONG.write, [path]: 'right' } } },
    { '.gitignore': 'node_modules\nignored', 'node_modules/dep/answer': '' },
  );
  const { status, task } = await run(SMALL, '--check', `grep -qs right ${path} || ${CHECK}`);
  expect([status, task.status, read('answer.txt')]).toEqual([1, 'failed', 'start']);
});

test.each([
  ['exits 1', { ...RIGHT, exit: 1 }, /never finished.*exited with 1/s],
  ['installs a package', { write: { ...WRONG.write, 'node_modules/new/x': '' } }, /node_modules\/new\/x.*--setup/s],
])('the work of an agent that %s is kept, and the report says why it failed', async (_, attempt, why) => {
  const { cli, folder, read } = project(
    { attempt, reflect: { exit: 1 }, replan: { exit: 1 }, escalate: { exit: 1 } },
    { '.gitignore': 'node_modules', 'node_modules/old': '' },
  );
  const { status, stdout } = await cli('run', SMALL, '--check', CHECK, '--agent', STAND_IN);
  expect([status, stdout, read('answer.txt')]).toEqual([1, expect.stringMatching(why), 'start']);
  git(folder, 'apply', /the change is in "(.*)"/.exec(stdout)[1]);
  expect(read('answer.txt')).toBe(attempt.write['answer.txt']);
});

test('an untracked repository with no commit is no obstacle', async () => {
  const { run, folder } = project({ attempt: RIGHT });
  git(folder, 'init', 'inner');
  expect((await run(SMALL)).status).toBe(0);
});
