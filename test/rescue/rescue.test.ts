import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listCopies } from '../../src/storage/rescue/copies.js';
import { keepCopy } from '../../src/storage/rescue/keep.js';
import { restoreCopy } from '../../src/storage/rescue/restore.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { commitAll, git, scratch, tiergate, writeFiles } from '../support/cli.js';
import { convertEverything, diskState, layouts, writeLayout } from './disk.js';

const ALL = [':/'];

function repository(files = {}) {
  const folder = scratch({ '.gitignore': '.env\ndist\ndata\nnode_modules\n', a: 'old\n', 'src/b': 'old\n', ...files });
  commitAll(folder);
  const workspace = findWorkspace({ cwd: folder });
  return {
    folder,
    keep: (loss, cwd = '') => keepCopy(join(folder, cwd), loss, 'a call'),
    copies: () => listCopies(workspace),
    restore: () => restoreCopy(workspace, listCopies(workspace)[0]),
    read: (path) => readFileSync(join(folder, path), 'utf8'),
  };
}

test('a restore is byte-exact under filters and line-end conversion, and a second one changes nothing', () => {
  fc.assert(
    fc.property(layouts, fc.boolean(), (layout, isTracked) => {
      const { folder, keep, restore } = repository();
      convertEverything(folder);
      if (isTracked) {
        writeFiles(join(folder, 'work'), Object.fromEntries(layout.map(([path]) => [path, 'first\n'])));
        commitAll(folder);
        rmSync(join(folder, 'work'), { recursive: true });
      }
      writeLayout(join(folder, 'work'), layout);
      const [before, index] = [diskState(folder), readFileSync(join(folder, '.git/index'))];
      expect(keep({ tracked: ALL, untracked: ALL }).status).toBe('kept');
      expect(readFileSync(join(folder, '.git/index'))).toEqual(index);
      git(folder, ...(isTracked ? ['checkout', '--', '.'] : ['clean', '-fd']));
      expect(restore().newer).toEqual([]);
      expect(diskState(folder)).toEqual(before);
      expect(restore()).toMatchObject({ restored: [], newer: [] });
    }),
    { seed: 3, numRuns: 12 },
  );
});

test.each([
  [{ tracked: ALL }, '', ['a', 'src/b']],
  [{ tracked: ['.'] }, 'src', ['src/b']],
  [{ untracked: ALL }, 'src', ['src/[id].ts']],
  [{ ignored: ['.'] }, '', ['.env', 'data/raw/rows']],
  [{ deleted: ['src/'] }, '', ['src/[id].ts', 'src/b']],
  [{ deleted: ['[id].ts', '../data/raw'] }, 'src', ['data/raw/rows', 'src/[id].ts']],
  [{ deleted: ['s*'] }, '', ['src/[id].ts', 'src/b']],
  [{ deleted: ['d*'] }, '', ['data/raw/rows']],
])('%j in "%s" keeps %j', (loss, cwd, paths) => {
  const { folder, keep, restore } = repository();
  const names = ['a', 'src/b', 'src/[id].ts', '.env', 'data/raw/rows', 'dist/x.js', 'src/node_modules/x.js'];
  writeFiles(folder, Object.fromEntries(names.map((name) => [name, 'new'])));
  keep(loss, cwd);
  git(folder, 'reset', '--hard');
  git(folder, 'clean', '-fdx');
  expect(restore().restored.sort()).toEqual(paths);
});

test('nothing is kept when there is nothing to lose', () => {
  const { folder, keep, copies } = repository();
  writeFiles(folder, { 'dist/x.js': '' });
  utimesSync(join(folder, 'a'), 1, 1);
  rmSync(join(folder, 'src/b'));
  git(folder, 'branch', 'merged');
  expect(keep({ deleted: ['.', 'none/x'], stashes: true, branches: ['merged', 'none'] })).toEqual({
    status: 'nothing',
  });
  expect(copies()).toEqual([]);
});

test('a deleted folder comes back whole', () => {
  const { folder, keep, restore } = repository();
  writeFiles(folder, { 'src/new': '1' });
  const before = diskState(folder);
  keep({ deleted: ['src'] });
  rmSync(join(folder, 'src'), { recursive: true });
  restore();
  expect(diskState(folder)).toEqual(before);
});

test('a folder that has taken the place of a tracked file is kept', () => {
  const { folder, keep, restore } = repository();
  rmSync(join(folder, 'a'));
  writeFiles(folder, { 'a/index': 'mine' });
  keep({ tracked: ALL });
  git(folder, 'reset', '--hard');
  expect(restore().setAside.map((path) => readFileSync(path, 'utf8'))).toEqual(['mine']);
});

test('edits that git status does not show are kept', () => {
  const { folder, keep, restore, read } = repository();
  convertEverything(folder);
  git(folder, 'update-index', '--assume-unchanged', 'a');
  writeFiles(folder, { a: 'hidden', 'src/b': 'old\nOUTPUT\n' });
  utimesSync(join(folder, 'src/b'), 1, 1);
  git(folder, 'add', 'src/b');
  keep({ deleted: ['a', 'src'] });
  for (const path of ['a', 'src']) rmSync(join(folder, path), { recursive: true });
  restore();
  expect([read('a'), read('src/b')]).toEqual(['hidden', 'old\nOUTPUT\n']);
});

test('a name that is not UTF-8 and a large file come back, in a repository with no commit', () => {
  const folder = scratch({ large: Buffer.alloc(33 << 20, 'ab') });
  git(folder, 'init', '-q');
  git(folder, 'add', 'large');
  const odd = Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.from([0xe9])]);
  writeFileSync(odd, 'x');
  keepCopy(folder, { deleted: ['*'] }, '');
  for (const path of [odd, join(folder, 'large')]) rmSync(path);
  const workspace = findWorkspace({ cwd: folder });
  restoreCopy(workspace, listCopies(workspace)[0]);
  expect([readFileSync(odd, 'utf8'), readFileSync(join(folder, 'large')).equals(Buffer.alloc(33 << 20, 'ab'))]).toEqual(
    ['x', true],
  );
});

test('a version that was only staged is set aside', () => {
  const { folder, keep, restore, read } = repository();
  writeFiles(folder, { a: 'staged', added: 'staged' });
  git(folder, 'add', '.');
  writeFiles(folder, { a: 'working' });
  keep({ tracked: ALL });
  git(folder, 'reset', '--hard');
  const { setAside } = restore();
  expect([read('a'), read('added'), ...setAside.map((path) => readFileSync(path, 'utf8'))]).toEqual([
    'working',
    'staged',
    'staged',
  ]);
});

test('a forced checkout of an older branch is no newer work, and untracked files in its way are kept', () => {
  const { folder, keep, restore, read } = repository();
  git(folder, 'checkout', '-b', 'other');
  writeFiles(folder, { a: 'other', notes: 'other' });
  commitAll(folder);
  git(folder, 'checkout', 'main');
  writeFiles(folder, { a: 'mine', notes: 'mine' });
  keep({ tracked: ALL, checkout: 'other' });
  git(folder, 'checkout', '-f', 'other');
  restore();
  expect([read('a'), read('notes')]).toEqual(['mine', 'mine']);
});

test.each([
  ['an edit', 'newer', () => {}],
  ['a staged edit', 'newer', (folder) => git(folder, 'add', '.')],
  ['a commit', 'newer', commitAll],
  ['what a filter hides', 'old\nOUTPUT\n', convertEverything],
])('%s is never overwritten', (_, text, then) => {
  const { folder, keep, restore, read } = repository();
  writeFiles(folder, { a: 'saved' });
  keep({ tracked: ALL });
  writeFiles(folder, { a: text });
  then(folder);
  const { newer, setAside } = restore();
  expect([read('a'), newer, readFileSync(setAside[0], 'utf8')]).toEqual([text, ['a'], 'saved']);
});

test('nothing is restored through a link that has taken the place of a folder', () => {
  const { folder, keep, restore } = repository();
  const elsewhere = scratch();
  writeFiles(folder, { 'src/new': '1' });
  keep({ deleted: ['src'] });
  rmSync(join(folder, 'src'), { recursive: true });
  symlinkSync(elsewhere, join(folder, 'src'));
  expect([restore().newer, readdirSync(elsewhere)]).toEqual([['src/b', 'src/new'], []]);
});

test('stashes and unmerged branches come back after garbage collection', () => {
  const { folder, keep, restore } = repository();
  for (const a of ['one', 'two']) {
    writeFiles(folder, { a });
    git(folder, 'stash', '-m', a);
  }
  const tip = git(folder, 'commit-tree', '-p', 'HEAD', '-m', 'work', 'HEAD^{tree}').trim();
  for (const name of ['x', 'y']) git(folder, 'branch', name, tip);
  const stashes = git(folder, 'stash', 'list', '--format=%H %gs');
  expect(keep({ branches: ['x'] }).status).toBe('nothing');
  const { id, summary } = keep({ stashes: true, branches: ['x', 'y'] });
  git(folder, 'stash', 'clear');
  git(folder, 'branch', '-D', 'x', 'y');
  git(folder, 'branch', 'y');
  git(folder, 'gc', '--prune=now');
  expect([summary, restore().branches]).toEqual(['2 stashes, 2 branches', ['x', `y-rescued-${id}`]]);
  expect([git(folder, 'stash', 'list', '--format=%H %gs'), git(folder, 'rev-parse', 'x').trim()]).toEqual([
    stashes,
    tip,
  ]);
  expect(restore()).toMatchObject({ stashes: [], branches: [] });
});

test('a copy goes back to the worktree that it came from, or if that is gone to this one', () => {
  const { folder, restore, read } = repository();
  const other = join(scratch(), 'other');
  git(folder, 'worktree', 'add', other);
  writeFiles(other, { a: 'saved' });
  keepCopy(other, { tracked: ALL }, '');
  git(other, 'reset', '--hard');
  expect([restore().folder, readFileSync(join(other, 'a'), 'utf8'), read('a')]).toEqual([other, 'saved', 'old\n']);
  rmSync(other, { recursive: true });
  expect([restore().folder, read('a')]).toEqual([folder, 'saved']);
});

test('it says why when no copy can be made', () => {
  const { folder, keep, copies } = repository();
  writeFiles(folder, { 'lib/inner/x/y': '1', 'data/clone/x': '1', huge: '' });
  for (const path of ['lib/inner', 'data/clone']) git(join(folder, path), 'init');
  truncateSync(join(folder, 'huge'), 101 << 20);
  for (const [path, cause] of [
    ['lib', 'lib/inner is a git repository'],
    ['lib/inner', 'lib/inner is a git repository'],
    ['lib/inner/x', 'lib/inner is a git repository'],
    ['data', 'data/clone is a git repository'],
    ['.git/refs', "git's own data"],
    ['..', 'outside the repository'],
    ['huge', 'too large'],
  ])
    expect(keep({ deleted: [path] })).toEqual({ status: 'cannot', cause: expect.stringContaining(cause) });
  expect(keepCopy(scratch(), { tracked: ALL }, '').cause).toContain('no repository');
  expect([keep({ untracked: ['lib'] }).status, copies()]).toEqual(['nothing', []]);
});

test("what may be a secret stays out of the user's repository, and still comes back", () => {
  const committed = { '.gitattributes': 'coded filter=crypt', coded: '', key: '', local: '', 'closed/x': '' };
  const { folder, keep, restore } = repository(committed);
  const secrets = ['.env', 'untracked', 'added', 'coded', 'key', 'local', 'closed/x'];
  writeFiles(folder, { a: 'open', ...Object.fromEntries(secrets.map((path) => [path, `SECRET ${path}`])) });
  for (const path of ['key', 'closed']) chmodSync(join(folder, path), 0o700);
  git(folder, 'update-index', '--assume-unchanged', 'local');
  git(folder, 'add', 'added');
  const before = diskState(folder);
  const { id } = keep({ tracked: ALL, untracked: ALL, ignored: ALL });
  expect(git(folder, 'ls-tree', '-r', '--name-only', `refs/tiergate/rescue/${id}`)).toBe('files/a\n');
  git(folder, 'reset', '--hard');
  git(folder, 'clean', '-ffdx');
  expect(git(folder, 'cat-file', '--batch-all-objects', '--batch').match(/SECRET \S+/g)).toEqual(['SECRET added']);
  expect(statSync(join(folder, '.git/tiergate.git')).mode & 0o777).toBe(0o700);
  git(folder, 'gc', '--prune=now');
  restore();
  expect(diskState(folder)).toEqual(before);
  rmSync(join(folder, '.git/tiergate.git'), { recursive: true });
  expect(listCopies({ project: folder })).toEqual([]);
});

test('a new copy drops those that are too old', () => {
  const { folder, keep, copies } = repository();
  writeFiles(folder, { a: 'new', notes: 'new' });
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const ids = [0, 20, 11].map((days) => {
    vi.setSystemTime(Date.now() + days * 86_400_000);
    return keep({ tracked: ALL, untracked: ALL }).id;
  });
  expect(copies().map(({ id }) => id)).toEqual([ids[2], ids[1]]);
  expect(git(join(folder, '.git/tiergate.git'), 'for-each-ref')).not.toContain(ids[0]);
});

test('the command lists and restores', () => {
  const { folder, keep } = repository();
  writeFiles(folder, { notes: 'mine', a: 'saved' });
  const { id } = keep({ deleted: ['notes', 'a'] });
  rmSync(join(folder, 'notes'));
  writeFiles(folder, { a: 'newer' });
  expect(tiergate(folder, ['rescue', '--json']).json.copies).toMatchObject([
    { id, label: 'a call', summary: '2 files' },
  ]);
  expect(tiergate(join(folder, 'src'), ['rescue', id.toUpperCase()])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`Restored in ${folder}:\n  notes\nChanged since, so left alone:\n  a\n`),
  });
  expect([existsSync(join(folder, 'notes')), tiergate(folder, ['rescue', 'none']).status]).toEqual([true, 2]);
});
