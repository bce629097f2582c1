import { mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { appendLedger, readLedger } from '../../src/storage/ledger.js';
import { archiveLedger } from '../../src/storage/ledger-archive.js';
import { scratch } from '../support/cli.js';
import { gatewayWith } from './harness.js';

const DAY = 86_400_000;

test('a full file is followed by a new one, which sorts after it and before the next day', () => {
  const local = scratch();
  const folder = join(local, 'ledger');
  appendLedger(local, 'gateway', [{ at: 1 }]);
  truncateSync(join(folder, 'gateway-1970-01-01.jsonl'), 64 << 20);
  for (const at of [2, 3, DAY]) appendLedger(local, 'gateway', [{ at }]);
  const names = readdirSync(folder).sort();
  expect(names).toEqual(['gateway-1970-01-01.jsonl', 'gateway-1970-01-01_00001.jsonl', 'gateway-1970-01-02.jsonl']);
  expect(readFileSync(join(folder, names[1]), 'utf8')).toBe('\n{"v":1,"at":2}\n{"v":1,"at":3}');
});

test('old files are compressed, not lost, and a reader is told', async () => {
  const local = scratch();
  for (const at of [1, DAY, 2 * DAY]) appendLedger(local, 'gateway', [{ at }]);
  const [packed, ...rest] = await archiveLedger(local, 'gateway', 30);
  expect([gunzipSync(readFileSync(packed)).toString(), rest]).toEqual(['\n{"v":1,"at":1}', []]);
  const [times, notes] = [[], []];
  for await (const batch of readLedger(local, 'gateway', { onDamage: ({ cause }) => notes.push(cause) })) {
    times.push(...batch.map(({ at }) => at));
  }
  expect([times, notes]).toEqual([[DAY, 2 * DAY], [expect.stringContaining('1 older gateway file')]]);
});

test('entries that cannot be written are kept until they can', async () => {
  const { cwd, post, logs, calls } = await gatewayWith();
  const obstacle = join(cwd, '.tiergate/state/local/ledger');
  mkdirSync(join(obstacle, '..'), { recursive: true });
  writeFileSync(obstacle, '');
  expect((await post()).status).toBe(200);
  await expect.poll(() => logs.map(({ msg }) => msg).join()).toContain('cannot write the ledger');
  rmSync(obstacle);
  expect(await calls()).toHaveLength(1);
});
