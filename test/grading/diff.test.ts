import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseDiff } from '../../src/grading/diff.js';
import { gradeChange } from '../../src/grading/index.js';
import { diffSince } from '../../src/storage/changes.js';
import { commitAll, git, scratch, writeFiles } from '../support/cli.js';
import { RULES } from './support.js';

test('reads each kind of change that git prints, whatever its settings, and leaves the index alone', () => {
  const folder = scratch({ 'a b.sql': '-- one\nx\n', 'old.ts': 'kept\n', 'gone.ts': 'y', 'run.sh': 'z\n' });
  commitAll(folder);
  git(folder, 'config', 'diff.noprefix', 'true');
  git(folder, 'config', 'color.ui', 'always');
  git(folder, 'mv', 'old.ts', '新 名.ts');
  rmSync(join(folder, 'gone.ts'));
  chmodSync(join(folder, 'run.sh'), 0o755);
  writeFiles(folder, { 'a b.sql': '++ two\nx\n', 'b/空"*.txt': '' });
  writeFileSync(join(folder, 'logo.png'), Buffer.from([0, 1, 2]));
  const status = git(folder, 'status', '--porcelain');
  expect(parseDiff(diffSince(folder, 'HEAD'))).toEqual([
    { path: 'a b.sql', edits: [{ before: '-- one\nx', after: '++ two\nx' }] },
    { path: 'b/空"*.txt', status: 'added', edits: [] },
    { path: 'gone.ts', status: 'deleted', edits: [{ before: 'y', after: '' }] },
    { path: 'logo.png', status: 'added', binary: true },
    { path: 'run.sh' },
    { path: '新 名.ts', from: 'old.ts', status: 'renamed', edits: [] },
  ]);
  expect(git(folder, 'status', '--porcelain')).toEqual(status);
});

const DIFF = '--- a/auth.ts\n+++ b/auth.ts\n@@ -1 +1 @@\n-// a\n+// b\n--- a/x.md\n+++ b/x.md\n@@ -1 +1 @@\n-a\n+b\n';

test('a diff with a BOM, CRLF or a message above it reads the same', () => {
  expect(parseDiff(DIFF).map(({ path }) => path)).toEqual(['auth.ts', 'x.md']);
  for (const variant of [`\uFEFF${DIFF}`, DIFF.replaceAll('\n', '\r\n'), `commit 1\n\n    Fix\n\n${DIFF}`])
    expect(parseDiff(variant)).toEqual(parseDiff(DIFF));
});

test('a path beside a diff is content that was not seen, and text that is no diff is refused', () => {
  const tierWith = (more) => gradeChange(RULES, { text: 'fix the password check', diff: DIFF, ...more }).tier;
  expect([tierWith({ paths: ['auth.ts'] }), tierWith({ paths: ['b.ts'] }), tierWith({ diff: '' })]).toEqual([
    'T1',
    'T3',
    'T0',
  ]);
  expect(() => tierWith({ diff: 'auth.ts | 2 +-' })).toThrow('names no file');
});
