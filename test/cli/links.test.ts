import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { versionOf } from '../../src/guard/session/copies.js';
import { copiesIn, forgetOldSessions } from '../../src/guard/session/store.js';
import { readJournal, updateJournal } from '../../src/storage/journal.js';
import { appendLedger } from '../../src/storage/ledger.js';
import { makeLocalDir } from '../../src/storage/workspace.js';
import { updateState } from '../../src/storage/write.js';
import { scratch, tiergate } from '../support/cli.js';
import { project } from '../support/policy.js';

test.each([
  ['state/composed.json', ['compose']],
  ['state/verify-tiers-report.json', ['verify-tiers']],
  ['state/local/snapshot.json', ['grade', 'fix the typo']],
])('a link at %s is replaced, and the file that it leads to is kept', async (file, args) => {
  const { run, path, read } = project();
  await run('compose');
  const outside = join(scratch({ 'notes.txt': 'mine' }), 'notes.txt');
  mkdirSync(dirname(path(file)), { recursive: true });
  rmSync(path(file), { force: true });
  symlinkSync(outside, path(file));
  expect((await run(...args)).status).toBe(0);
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

test.each(['copies', 'spares', 'sessions'])('outside git, nothing is written or swept through a link at %s', (name) => {
  const outside = scratch({ 'notes.txt': 'mine' });
  const localDir = makeLocalDir(join(scratch(), 'state/local'));
  symlinkSync(outside, join(localDir, name));
  copiesIn(localDir).keep('a.ts', versionOf(Buffer.from('text')));
  forgetOldSessions(localDir, Number.MAX_SAFE_INTEGER);
  expect(readdirSync(outside)).toEqual(['notes.txt']);
});

test("the same holds for the report's default file", () => {
  const folder = scratch({ 'notes.txt': 'mine' });
  symlinkSync('notes.txt', join(folder, 'tiergate-report.html'));
  expect(tiergate(folder, ['report']).status).toBe(0);
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
});

test('nor is a link appended to, in the ledger or among the sessions', () => {
  const folder = scratch({ 'notes.txt': 'mine', 'state/local/ledger/other': '' });
  const [ledger, journal] = ['ledger/guard-1970-01-01.jsonl', 'session.jsonl'].map((name) =>
    join(folder, 'state/local', name),
  );
  for (const file of [ledger, journal]) symlinkSync(join(folder, 'notes.txt'), file);
  appendLedger(join(folder, 'state/local'), 'guard', [{ at: 0 }]);
  updateJournal(journal, 1, () => ({ value: 'kept' }));
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
  expect([readFileSync(ledger, 'utf8'), readJournal(journal, 1)]).toEqual(['\n{"v":1,"at":0}', 'kept']);
});

test.each(['state', 'state/local', 'state/local/ledger'])('a folder link at %s is refused by name', (name) => {
  const [root, outside] = [scratch(), scratch({ 'composed.json': 'mine' })];
  mkdirSync(dirname(join(root, name)), { recursive: true });
  symlinkSync(outside, join(root, name));
  expect(() => appendLedger(join(root, 'state/local'), 'guard', [{ at: 0 }])).toThrow(`${join(root, name)}: is a link`);
  expect(() => updateState(root, `${name}/composed.json`, 'ours')).toThrow('is a link');
  expect(readdirSync(outside)).toEqual(['composed.json']);
  expect(readFileSync(join(outside, 'composed.json'), 'utf8')).toBe('mine');
});
