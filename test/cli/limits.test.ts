import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLineBatches } from '../../src/storage/lines.js';
import { MEBIBYTE } from '../../src/storage/text.js';
import { scratch, tiergate } from '../support/cli.js';

test('a line may hold 16 MiB, and not a byte more', async () => {
  const longest = 'a'.repeat(16 * MEBIBYTE);
  const file = join(scratch({ 'rows.jsonl': `${longest}\n${longest}a\n` }), 'rows.jsonl');
  const batches = readLineBatches(file);
  expect((await batches.next()).value[0].bytes.length).toBe(longest.length);
  await expect(batches.next()).rejects.toThrow('rows.jsonl:2: larger than the limit of 16 MiB');
});

test('a list past its limit is counted', () => {
  const tasks = Array.from({ length: 1001 }, (_, index) => ({ id: `t${index}` }));
  const folder = scratch({ 'plan.json': JSON.stringify({ text: 'fix the typo', tasks }) });
  expect(tiergate(folder, ['plan', '--check', 'plan.json'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('tasks has 1001 items; the limit is 1000'),
  });
});

test('a text past its limit is refused before any agent starts', () => {
  const folder = scratch({ 'tasks.jsonl': JSON.stringify({ text: '错'.repeat(100_001) }) });
  expect(tiergate(folder, ['run', '--tasks', 'tasks.jsonl', '--check', 'true', '--agent', 'true'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('tasks.jsonl:1: text is longer than the limit of 100000 characters'),
  });
});
