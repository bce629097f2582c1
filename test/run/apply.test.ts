import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyResult } from '../../src/run/apply.js';
import { seedCommit, snapshot, withChanges } from '../../src/run/trees.js';
import { git } from '../../src/storage/git.js';
import { commitAll, scratch, writeFiles } from '../support/cli.js';

function repository(files) {
  const folder = scratch(files);
  commitAll(folder);
  const seed = seedCommit(folder);
  /** A result that writes these files. `null` deletes one, and `[mode, content]` sets its mode. */
  const resultOf = (changes) =>
    withChanges(
      folder,
      seed,
      Object.entries(changes).map(([path, change]) => {
        const [mode, input] = Array.isArray(change) ? change : [change === null ? '000000' : '100644', change ?? ''];
        return { path, mode, object: String(git(folder, ['hash-object', '-w', '--stdin'], { input })).trim() };
      }),
    );
  const apply = (changes) => applyResult(folder, seed, resultOf(changes));
  return { folder, seed, resultOf, apply, read: (name) => readFileSync(join(folder, name), 'utf8') };
}

test('any files become any others, folders and files changing places, and a second apply changes nothing', () => {
  const layout = fc
    .dictionary(fc.constantFrom('a', 'a/b', 'a/b/c', 'a/新 d', '*', '-x'), fc.constantFrom('1', '2\r\n', '\0'))
    .map((files) =>
      Object.entries(files).filter(([path]) => !Object.keys(files).some((each) => each.startsWith(`${path}/`))),
    )
    .map(Object.fromEntries);
  fc.assert(
    fc.property(layout, layout, (before, after) => {
      const { folder, seed, resultOf } = repository(before);
      const result = resultOf({ ...Object.fromEntries(Object.keys(before).map((path) => [path, null])), ...after });
      expect([applyResult(folder, seed, result), applyResult(folder, seed, result)]).toEqual([undefined, undefined]);
      expect(snapshot(folder)).toBe(result);
      expect(new Set(readdirSync(folder))).toEqual(
        new Set(['.git', ...Object.keys(after).map((path) => path.split('/')[0])]),
      );
    }),
    { seed: 7, numRuns: 10 },
  );
});

test('an apply that was cut short is finished, even if it had come to ignore its own files', () => {
  const { folder, apply, read } = repository({ a: '1', b: '1' });
  const changes = { '.gitignore': 'made', made: '2', a: '2', b: '2' };
  writeFiles(folder, { ...changes, b: '1' });
  expect([apply(changes), read('b')]).toEqual([undefined, '2']);
});

test('a file that cannot be written out leaves every file as it was', () => {
  const { folder, apply, read } = repository({ '.gitattributes': 'b filter=broken', a: '1', b: '1' });
  for (const setting of ['clean=cat', 'smudge=false', 'required=true'])
    git(folder, ['config', ...`filter.broken.${setting}`.split('=')]);
  expect(() => apply({ a: '2', b: '2' })).toThrow('broken');
  expect([read('a'), read('b'), readdirSync(folder).length]).toEqual(['1', '1', 4]);
});

test.each([
  ['an edit', { a: 'mine' }, { a: '2' }, 'your own version of a'],
  ['an edit to a file that it deletes', { a: 'mine' }, { a: null }, 'your own version of a'],
  ['an ignored file', { cache: 'mine' }, { cache: '2' }, 'your own version of cache'],
  ['an ignored file where it needs a folder', { cache: 'mine' }, { 'cache/x': '2' }, 'remove your cache'],
  ['an ignored file in a folder that it replaces', { 'dir/cache': 'mine' }, { 'dir/b': null, dir: '2' }, 'dir/cache'],
  ['a nested repository', {}, { nested: ['160000', ''] }, 'a git repository of its own'],
])('nothing is written over %s', (_, edits, changes, reason) => {
  const { folder, apply, read } = repository({ '.gitignore': 'cache', a: '1', 'dir/b': '1' });
  writeFiles(folder, edits);
  expect(apply({ ...changes, extra: '2' })).toContain(reason);
  for (const path of Object.keys(edits)) expect(read(path)).toBe('mine');
  expect(existsSync(join(folder, 'extra'))).toBe(false);
});

test('nothing is written through a link that has taken the place of a folder', () => {
  const { folder, apply } = repository({ 'dir/b': '1' });
  const elsewhere = scratch();
  rmSync(join(folder, 'dir'), { recursive: true });
  symlinkSync(elsewhere, join(folder, 'dir'));
  expect([apply({ 'dir/new': '2' }), readdirSync(elsewhere)]).toEqual(['it would remove your dir', []]);
});

test('other edits, permissions and line endings are kept', () => {
  const { folder, apply, read } = repository({ '.gitattributes': 'a eol=crlf', a: '1\r\n', b: '1', notes: '1' });
  writeFiles(folder, { notes: 'mine' });
  for (const path of ['a', 'b']) chmodSync(join(folder, path), 0o600);
  expect(apply({ a: '2\n', b: ['100755', '2'], link: ['120000', 'a'] })).toBeUndefined();
  expect([read('link'), read('notes')]).toEqual(['2\r\n', 'mine']);
  expect(['a', 'b'].map((path) => statSync(join(folder, path)).mode & 0o777)).toEqual([0o600, 0o700]);
});

test.each(['--assume-unchanged', '--skip-worktree'])('an edit hidden by %s is seen', (flag) => {
  const { folder, apply } = repository({ a: '1' });
  git(folder, ['update-index', flag, 'a']);
  writeFiles(folder, { a: 'mine' });
  expect(String(git(folder, ['show', `${seedCommit(folder)}:a`]))).toBe('mine');
  expect(apply({ a: '2' })).toContain('your own version of a');
});
