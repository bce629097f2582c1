import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ensureCheckStarts } from '../../src/run/check.js';
import { changedPaths, seedCommit } from '../../src/run/trees.js';
import { openWorktree, removeWorktrees } from '../../src/run/worktree.js';
import { commitAll, git, scratch, writeFiles } from '../support/cli.js';

const FILES = {
  '.gitignore': '.env\nnode_modules\n',
  '.env': 'secret',
  'node_modules/dep/index.js': '// mine',
  a: '1',
};

function siteWith(settings = {}, files = {}) {
  const project = scratch({ ...FILES, ...files });
  commitAll(project);
  const timeouts = { setup: 30, check: 30 };
  const site = { project, subfolder: '', id: 'test', policyFiles: [], settings: { timeouts, ...settings } };
  onTestFinished(() => removeWorktrees(site));
  const seed = seedCommit(project);
  const open = (tree = seed) => openWorktree(site, seed, tree);
  return { site, project, open, changes: (worktree) => changedPaths(project, seed, worktree.result()) };
}

test('ignored files are copies, and neither they nor what the setup makes are part of the result', async () => {
  const { project, open, changes } = siteWith({ setup: 'touch made', copy: ['node_modules/', '.env'] });
  const worktree = await open();
  expect(readFileSync(join(worktree.root, '.env'), 'utf8')).toBe('secret');
  writeFiles(worktree.root, { 'node_modules/dep/index.js': '', '.gitignore': '' });
  expect(changes(worktree)).toEqual(['.gitignore']);
  expect(readFileSync(join(project, 'node_modules/dep/index.js'), 'utf8')).toBe('// mine');
});

test('the check cannot pass on an ignored file that the agent made, as that is never applied', async () => {
  const { open, changes } = siteWith({ setup: 'touch .env' }, { '.gitignore': '.env\nnode_modules\nlib/\n*.gen' });
  const worktree = await open();
  const made = ['lib/a.js', 'new/a.gen', 'new/a.js', 'other/a.gen', 'node_modules/new/a.js', 'sub/node_modules/a.js'];
  writeFiles(worktree.root, Object.fromEntries(made.map((path) => [path, ''])));
  expect(changes(worktree)).toEqual(['new/a.js']);
  const left = ['.env', ...made].filter((path) => existsSync(join(worktree.root, path)));
  expect(left).toEqual(['.env', 'new/a.js', 'node_modules/new/a.js', 'sub/node_modules/a.js']);
});

test('a file that the agent stops tracking is not taken for deleted', async () => {
  const { open, changes } = siteWith();
  const worktree = await open();
  writeFiles(worktree.root, { '.gitignore': 'a' });
  git(worktree.root, 'rm', '--cached', 'a');
  git(worktree.root, 'commit', '-m', 'Stop tracking a');
  expect(changes(worktree)).toEqual(['.gitignore']);
});

test('an attempt that broke the setup can still be repaired', async () => {
  const { open, changes } = siteWith({ setup: 'grep -q 1 a && touch .env' });
  const first = await open();
  writeFiles(first.root, { a: 'broken' });
  const second = await open(first.result());
  expect([readFileSync(join(second.root, 'a'), 'utf8'), existsSync(join(second.root, '.env'))]).toEqual([
    'broken',
    true,
  ]);
  expect(changes(second)).toEqual(['a']);
  await expect(siteWith({ setup: 'exit 3' }).open()).rejects.toThrow('the setup command exited with 3');
});

test('in a sparse checkout, files that are left out are not taken for deleted, and new ones may go anywhere', async () => {
  const { site, project } = siteWith({}, { 'in/a': '1', 'out/a': '1' });
  git(project, 'sparse-checkout', 'set', 'in');
  const seed = seedCommit(project);
  const worktree = await openWorktree(site, seed, seed);
  writeFiles(worktree.root, { 'new/a': '1' });
  expect(changedPaths(project, 'HEAD', worktree.result())).toEqual(['new/a']);
});

test('a check that fails may start; one that lacks its program, its script or an ignored file may not', async () => {
  const { site, open } = siteWith({ setup: 'true' });
  const worktree = await open();
  await ensureCheckStarts(site, 'echo AssertionError; exit 1', worktree);
  for (const [check, message] of [
    ['no-such-program', 'the check cannot start'],
    [`"${process.execPath}" no-such-test.js`, 'the check cannot start'],
    ['sh no-such-test.sh', 'the check cannot start'],
    ['cat .env', '--copy .env'],
    [`"${process.execPath}" -e "require('dep')"`, '--copy node_modules'],
  ])
    await expect(ensureCheckStarts(site, check, worktree)).rejects.toThrow(message);
});
