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
    { path: 'run.sh', edits: [{ before: '', after: 'new mode 100755' }] },
    { path: '新 名.ts', from: 'old.ts', status: 'renamed', edits: [] },
  ]);
  expect(git(folder, 'status', '--porcelain')).toEqual(status);
});

test.each(['', '..HEAD'])('the empty start of "%s" is refused', (ref) => {
  expect(() => diffSince('.', ref)).toThrow('names no commit');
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

const COMMENT = 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-# a\n+# b\n';
const SUBMODULE = `diff --git a/test/kit b/test/kit\n--- a/test/kit\n+++ b/test/kit\n@@ -1 +1 @@\n-Subproject commit 1a\n+Subproject commit 2b\n`;

test.each([
  ['a comment in a mailed patch', `${COMMENT}-- \n2.39.5\n`, true],
  ['a comment beside a new mode', COMMENT.replace('--- a', 'old mode 100755\nnew mode 100644\n--- a'), false],
  ['a submodule', SUBMODULE, false],
  ['a submodule, as a log', `${COMMENT}Submodule lib/kit 1a2b..3c4d:\n  > Fix\n`, false],
  ['a word diff', COMMENT.replace('-# a\n+# b', '    run([-a-]{+b+})'), false],
])('%s is inert or not', (_, diff, isInert) => {
  expect(gradeChange(RULES, { text: 'deploy it', diff }).basis === 'inert').toBe(isInert);
});

test('a merge is compared with its first parent, and its lines are no headers', () => {
  const hunk = '@@@ -1,3 -1,3 +1,3 @@@\n  kept\n- ours\n -theirs\n--- both\n+++ new\n +was ours\n';
  expect(parseDiff(`diff --cc a.sql\nindex 1,2..3\n--- a/a.sql\n+++ b/a.sql\n${hunk}`)).toEqual([
    { path: 'a.sql', edits: [{ before: 'kept\nours\n- both\nwas ours', after: 'kept\n+ new\nwas ours' }] },
  ]);
});
