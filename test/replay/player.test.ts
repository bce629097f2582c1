import { expect, test } from 'vitest';
import { totalsOf } from '../../src/replay/totals.js';
import { play, playRecorded, recordedTurns, write } from './sessions.js';

const QUESTION = { prompt: 'What does this function do?', tier: 'T0', calls: [{ tool: 'other', name: 'Read' }] };
const FEATURE = { prompt: 'Refactor the export module', tier: 'T2', calls: [write('src/export.ts', 300)] };
const MIGRATION = { prompt: 'Migrate the production database', tier: 'T3', calls: [write('db/migrate.ts', 300)] };

test('a person confirms, the gates pass, and the next turn starts afresh', () => {
  expect(play([MIGRATION, QUESTION, FEATURE])).toMatchObject([
    { tier: 'T3', questions: 1, denials: 0, gates: ['requirements', 'verification', 'review'] },
    { tier: 'T0', questions: 0, gates: [] },
    { tier: 'T2', questions: 0, gates: ['review'] },
  ]);
});

test('a review that the agent ran by itself is not demanded again', () => {
  const calls = [...FEATURE.calls, { tool: 'spawn', name: 'code-reviewer', id: 'a' }, { tool: 'other', by: 'a' }];
  expect(play([{ ...FEATURE, calls }])).toMatchObject([{ gates: [], reviewed: true }]);
});

test('an interrupted turn has no finish, so its review comes in the next', () => {
  const turns = play([{ ...FEATURE, interrupted: true }, { prompt: 'continue' }]);
  expect(turns.map(({ gates }) => gates)).toEqual([[], ['review']]);
});

test("a turn's size is its own changed code, without docs or the unchanged lines of an edit", () => {
  const recorded = recordedTurns([{ prompt: 'Fix it', calls: [write('README.md', 90)] }]);
  const edits = [{ path: 'src/a.ts', oldText: 'a();\nb();\nc();\n', newText: 'a();\nd();\nc();\n' }];
  recorded[0].calls.push({ events: [{ kind: 'write', call: 'edit', paths: ['src/a.ts'], edits }] });
  expect(playRecorded(recorded)).toMatchObject([{ files: ['src/a.ts', 'README.md'], lines: 1 }]);
});

test('the measures count labelled turns only', () => {
  const mislabelled = { ...MIGRATION, tier: 'T1' };
  const { measures } = totalsOf(play([QUESTION, FEATURE, mislabelled, { ...QUESTION, tier: undefined }]));
  expect(measures).toMatchObject({
    lightQuestions: { count: 1, total: 3 },
    lightGated: { count: 1, total: 2 },
    t2Reviewed: { count: 1, total: 1 },
    t3Missed: { rate: null },
  });
  expect(totalsOf(play([{ prompt: 'hi' }])).measures).toBeUndefined();
});

test('a reviewer that is woken again also passes', () => {
  const recorded = recordedTurns([
    { ...FEATURE, calls: [...FEATURE.calls, { tool: 'spawn', name: 'code-reviewer', id: 'a' }, ...FEATURE.calls] },
  ]);
  recorded[0].calls.push({ events: [{ kind: 'resume', call: 'again', name: 'a' }] });
  expect(playRecorded(recorded)).toMatchObject([{ gates: [], reviewed: true }]);
});
