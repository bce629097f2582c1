import { expect, test } from 'vitest';
import { describeCause } from '../../src/report/replay/parts.js';

test.each([
  [{ rule: 'manyFiles', kind: 'breadth', matched: '13 source files' }, '13 source files'],
  [{ rule: 'largeLines', kind: 'size', matched: '120 lines' }, '120 lines'],
  [{ rule: 'migrations/', kind: 'path', matched: 'db/migrations/1.sql' }, '"migrations/" in "db/migrations/1.sql"'],
])('a cause is told in words, and not by the name of a setting: %o', (cause, words) => {
  expect(describeCause(cause)).toBe(words);
});
