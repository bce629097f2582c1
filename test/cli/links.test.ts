import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeLocalDir } from '../../src/storage/workspace.js';
import { scratch, tiergate } from '../support/cli.js';
import { project } from '../support/policy.js';

test.each([
  ['state/composed.json', ['compose']],
  ['state/verify-tiers-report.json', ['verify-tiers']],
  ['state/local/snapshot.json', ['grade', 'fix the typo']],
])('a link at %s is replaced, and the file that it leads to is kept', (file, args) => {
  const { run, path, read } = project();
  run('compose');
  const outside = join(scratch({ 'notes.txt': 'mine' }), 'notes.txt');
  mkdirSync(dirname(path(file)), { recursive: true });
  rmSync(path(file), { force: true });
  symlinkSync(outside, path(file));
  expect(run(...args).status).toBe(0);
  expect(readFileSync(outside, 'utf8')).toBe('mine');
  expect(JSON.parse(read(file))).toBeTypeOf('object');
});

test('the same holds for the .gitignore of the local state', () => {
  const folder = scratch({ 'notes.txt': 'mine', 'local/other': '' });
  symlinkSync('../notes.txt', join(folder, 'local/.gitignore'));
  makeLocalDir(join(folder, 'local'), 'ledger');
  const texts = ['notes.txt', 'local/.gitignore'].map((file) => readFileSync(join(folder, file), 'utf8'));
  expect(texts).toEqual(['mine', '*\n']);
});

test("the same holds for the report's default file", () => {
  const folder = scratch({ 'notes.txt': 'mine' });
  symlinkSync('notes.txt', join(folder, 'tiergate-report.html'));
  expect(tiergate(folder, ['report']).status).toBe(0);
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
});
