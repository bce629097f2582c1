import { appendFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locatePath } from '../../src/guard/session/places.js';
import { hostFiles } from '../../src/hosts/registry.js';
import { readJournal, updateJournal } from '../../src/storage/journal.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { commitAll, git, scratch } from '../support/cli.js';

const add = (file, during = () => {}) =>
  updateJournal(file, 1, (count = 0) => {
    during();
    return { value: count + 1, result: count + 1 };
  });

test('a writer killed at any byte leaves the earlier value, and nothing in the way of the next', () => {
  const folder = scratch();
  const file = join(folder, 'count');
  add(file);
  const whole = readFileSync(file).length;
  add(file);
  const bytes = readFileSync(file);
  for (let cut = whole; cut < bytes.length; cut++) {
    writeFileSync(file, bytes.subarray(0, cut));
    expect([readJournal(file, 1), add(file), readJournal(file, 1)]).toEqual([1, 2, 2]);
  }
  expect(readdirSync(folder)).toEqual(['count']);
});

test('a writer that loses the race goes again, and a late line is ignored', () => {
  const file = join(scratch(), 'count');
  let rivals = 1;
  expect(add(file, () => rivals-- > 0 && add(file))).toBe(2);
  appendFileSync(file, `\n${JSON.stringify({ v: 1, offset: 0, value: 99 })}`);
  expect(readJournal(file, 1)).toBe(2);
});

test('a value larger than the first read is found', () => {
  const file = join(scratch(), 'text');
  for (const value of ['a', '字'.repeat(100_000)]) updateJournal(file, 1, () => ({ value }));
  expect(readJournal(file, 1)).toHaveLength(100_000);
});

test('a path is located through dots and links, and scratch files are nowhere', () => {
  const project = scratch({ '.git/HEAD': '', 'db/migrations/1.sql': '', 'orchestration/levels.yaml': '' });
  symlinkSync('db/migrations', join(project, 'short'));
  symlinkSync('db/migrations/new.sql', join(project, 'dangling'));
  const locate = (path) => locatePath(findWorkspace({ cwd: project }), join(project, 'db'), path, hostFiles());
  expect(locate('../src/./a.js')).toMatchObject([{ path: 'src/a.js', own: false }]);
  expect(locate('../short/2.sql').map(({ path }) => path)).toMatchObject(['short/2.sql', 'db/migrations/2.sql']);
  expect(locate('migrations/1.sql/a/b')).toHaveLength(1);
  expect(locate('../dangling').map(({ path }) => path)).toContain('db/migrations/new.sql');
  expect([locate(join(tmpdir(), 'dump.sql')), locate('/dev/null')]).toMatchObject([[], []]);
  for (const own of [
    '../roles/x.yaml',
    '../state/local/sessions/x',
    '../state',
    '../.claude/settings.local.json',
    '../.claude',
    '../.pi/extensions/tiergate.js',
  ]) {
    expect(locate(own)[0].own, own).toBe(true);
  }
  expect(locate('../.claude/commands/x.md')[0].own).toBe(false);
});

test('a file in a worktree is located as in the project, even in the temporary folder', () => {
  const project = scratch({ 'orchestration/levels.yaml': '' });
  commitAll(project);
  for (const tree of [join(scratch(), 'tree'), join(project, '.claude/worktrees/tree')]) {
    git(project, 'worktree', 'add', '--detach', tree);
    const locate = (path) => locatePath(findWorkspace({ cwd: project }), tree, path, hostFiles());
    expect([...locate('src/a.js'), ...locate('roles/x.yaml')]).toMatchObject([
      { path: 'src/a.js', own: false },
      { path: 'roles/x.yaml', own: true },
    ]);
  }
});
