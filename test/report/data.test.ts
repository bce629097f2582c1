import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { percentChange } from '../../src/format.js';
import { RecentTally } from '../../src/report/html/recent-calls.js';
import { appendLedger } from '../../src/storage/ledger.js';
import { archive, CAUGHT, gatewayCall, START, team } from '../audit/records.js';
import { scratch, tiergate, writeFiles } from '../support/cli.js';
import { project, set } from '../support/policy.js';
import { writeCalls } from './activity.js';

test('the file holds no prompt, goal, address or key', async () => {
  const secret = 'hunter2';
  const { folder, run, path, edit } = project();
  edit('roles/writer.yaml', set('prompt', secret));
  edit('domains/site.yaml', set('guidance', secret));
  edit('orchestration/models.yaml', [
    set('providers.openai.baseUrl', `http://127.0.0.1/${secret}`),
    set('redis', { url: `redis://:${secret}@127.0.0.1` }),
  ]);
  edit('orchestration/cases/mine.yaml', { cases: [{ text: `fix a "typo" in ${secret}`, tier: 'T3' }] });
  writeFiles(folder, archive(team('a', 'T2', CAUGHT, { description: `Refactor ${secret}`, captainSessionId: secret })));
  appendLedger(path('state/local'), 'gateway', [gatewayCall({ task: secret })]);
  await run('report', '--out', 'out/page.html');
  const page = readFileSync(join(folder, 'out/page.html'), 'utf8');
  expect(page).toContain('orchestration/cases/mine.yaml');
  expect(page).not.toContain(secret);
  expect(page).not.toContain(folder);
});

test('damaged evidence is a failed check, and the rest is still reported', async () => {
  const { folder, run } = project();
  const file = '.tiergate/state/gate-evidence.json';
  writeFiles(folder, { [file]: '{"version": 1, "ga', ...archive(team('a', 'T2', CAUGHT)) });
  const { status, json } = await run('report', '--json');
  expect([status, json.runs.count, json.verification.ok]).toEqual([0, 1, false]);
  expect(json.verification.findings).toContainEqual(expect.objectContaining({ check: 'gate-evidence', file }));
});

test('a cost is compared in percent, and as a multiple where that would be hard to read', () => {
  expect([0.69, 9.9, 10, 295.99].map((cost) => percentChange(cost, 1))).toEqual(['-31%', '+890%', '10×', '296×']);
});

test('the summary is exact, and stays small however many calls and tasks there are', () => {
  const folder = scratch();
  writeCalls(folder, 30_000, 30_000);
  const { router, runs } = tiergate(folder, ['report', '--json']).json;
  expect(router.total).toEqual({
    calls: 30_000,
    failed: 0,
    attempted: 30_000,
    routed: 30_000,
    fast: 19_200,
    chosenFast: 24_000,
    escalated: 4800,
    degraded: 1800,
  });
  expect(router.series.length).toBeLessThanOrEqual(61);
  expect(router.models.find(({ model }) => model === 'main/big').firstToken.p50 / 2000).toBeCloseTo(1, 1);
  expect(runs.tiers.map(({ tier, spend }) => [tier, spend.calls, Math.round(spend.usd * 10) / 10])).toEqual([
    ['T1', 24_000, 115.2],
    ['T3', 6000, 120],
  ]);
  expect(tiergate(folder, ['report', '--json', '--since', '2026-09-03']).json.router.total.calls).toBe(10_000);
});

test('the latest calls are the same in any order, and a retried call counts once', () => {
  const timeout = { model: 'main/small', fault: 'timeout' };
  const entries = Array.from({ length: 60 }, (_, minute) =>
    gatewayCall({ at: START + minute * 60_000, ...(minute % 2 && { outcome: 'failed', faults: [timeout, timeout] }) }),
  );
  const lastAt = entries.at(-1).at;
  for (const stride of [1, 7, 59]) {
    const tally = new RecentTally();
    for (const index of entries.keys()) tally.add(entries[(index * stride) % 60]);
    const troubles = [{ model: 'main/small', cause: 'timeout', failed: 8, rescued: 0, lastAt }];
    expect(tally.result()).toEqual({ lastAt, calls: 15, failed: 8, troubles });
  }
});
