import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { convertEverything, diskState, layouts, writeLayout } from '../rescue/disk.js';
import { git, scratch, writeFiles } from '../support/cli.js';
import { siteWith } from './site.js';

const read = (folder, name) => readFileSync(join(folder, name), 'utf8');

/** Work that writes these files. `null` deletes one. */
const writing = (changes) => (root) => {
  for (const [path, content] of Object.entries(changes)) {
    rmSync(join(root, path), { recursive: true, force: true });
    if (content !== null) writeFiles(root, { [path]: content });
  }
};

test('under filters, any files become exactly any others, a second apply changes nothing, and undo is exact', async () => {
  const bytes = (state) => Object.entries(state).map(([path, file]) => [path, file.replace(/^\d+/, '')]);
  await fc.assert(
    fc.asyncProperty(layouts, layouts, async (before, after) => {
      const prepare = (folder) => {
        convertEverything(folder);
        writeLayout(join(folder, 'work'), before);
      };
      const { project, attempt, apply, undo } = siteWith({}, { prepare });
      const original = diskState(project);
      let made = {};
      const result = await attempt((root) => {
        expect(diskState(root)).toEqual(original);
        rmSync(join(root, 'work'), { recursive: true });
        writeLayout(join(root, 'work'), after);
        made = diskState(root);
      });
      expect(apply(result)).toBeUndefined();
      const applied = diskState(project);
      expect(bytes(applied)).toEqual(bytes(made));
      expect([apply(result), diskState(project)]).toEqual([undefined, applied]);
      expect([undo().newer, diskState(project)]).toEqual([[], original]);
    }),
    { seed: 7, numRuns: 8 },
  );
});

test('an apply that was cut short is finished, even if it had come to ignore its own files', async () => {
  const { project, attempt, apply } = siteWith({ a: '1', b: '1' });
  const result = await attempt(writing({ '.gitignore': 'a', made: '2', a: '2', b: '2' }));
  writeFiles(project, { '.gitignore': 'a', made: '2', a: '2' });
  expect([apply(result), read(project, 'b')]).toEqual([undefined, '2']);
});

test.each([
  ['an edit', { a: 'mine' }, { a: '2' }, 'your own version of a'],
  ['an edit to a file that it deletes', { a: 'mine' }, { a: null }, 'your own version of a'],
  ['an ignored file', { cache: 'mine' }, { cache: '2' }, 'your own version of cache'],
  ['an ignored file where it needs a folder', { cache: 'mine' }, { 'cache/x': '2' }, 'remove your cache'],
  ['an ignored file in a folder that it replaces', { 'dir/cache': 'mine' }, { dir: '2' }, 'dir/cache'],
])('nothing is written over %s', async (_, edits, changes, reason) => {
  const { project, attempt, apply } = siteWith({ '.gitignore': 'cache', a: '1', 'dir/b': '1' });
  const result = await attempt(writing({ ...changes, '.gitignore': '', extra: '2' }));
  writeFiles(project, edits);
  expect(apply(result)).toContain(reason);
  for (const path of Object.keys(edits)) expect(read(project, path)).toBe('mine');
  expect(existsSync(join(project, 'extra'))).toBe(false);
});

test('nothing is written through a link that has taken the place of a folder', async () => {
  const { project, attempt, apply } = siteWith({ 'dir/b': '1' });
  const result = await attempt(writing({ 'dir/new': '2' }));
  const elsewhere = scratch();
  rmSync(join(project, 'dir'), { recursive: true });
  symlinkSync(elsewhere, join(project, 'dir'));
  expect([apply(result), readdirSync(elsewhere)]).toEqual(['it would remove your dir', []]);
});

test('permissions change only where the agent set them, and other edits are kept', async () => {
  const files = { edited: '1', rewritten: '1', opened: '1', script: '1', later: '1', notes: '1' };
  const prepare = (folder) => {
    for (const path of Object.keys(files)) chmodSync(join(folder, path), path === 'later' ? 0o644 : 0o600);
    mkdirSync(join(folder, 'empty'), 0o700);
  };
  const { project, attempt, apply, undo } = siteWith(files, { prepare });
  const result = await attempt((root) => {
    writeFiles(root, { edited: '2', later: '2', 'empty/new': '' });
    writing({ rewritten: '2' })(root);
    chmodSync(join(root, 'opened'), 0o644);
    chmodSync(join(root, 'script'), 0o700);
  });
  writeFiles(project, { notes: 'mine' });
  chmodSync(join(project, 'later'), 0o640);
  const before = diskState(project);
  apply(result);
  expect(diskState(project)).toMatchObject({
    edited: '600 2',
    rewritten: '600 2',
    opened: '644 1',
    script: '700 1',
    later: '640 2',
    notes: '600 mine',
  });
  undo();
  expect(diskState(project)).toEqual(before);
});

test('undo leaves what was edited after the run', async () => {
  const { project, attempt, apply, undo } = siteWith({ a: '1', b: '1' });
  apply(await attempt(writing({ a: '2', b: '2', added: '2' })));
  writeFiles(project, { a: 'mine', added: 'mine' });
  expect(undo()).toMatchObject({ restored: ['b'], removed: [], newer: ['a', 'added'] });
  expect(['a', 'b', 'added'].map((path) => read(project, path))).toEqual(['mine', '1', 'mine']);
});

test.each(['--assume-unchanged', '--skip-worktree'])('an edit hidden by %s is seen', async (flag) => {
  const prepare = (folder) => {
    git(folder, 'update-index', flag, 'a');
    writeFiles(folder, { a: 'mine' });
  };
  expect(read((await siteWith({ a: '1' }, { prepare }).open()).root, 'a')).toBe('mine');
});
