import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judgeRuns, readHistory } from '../../src/audit/index.js';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { renderRuns } from '../../src/report/runs.js';
import { appendLedger } from '../../src/storage/ledger.js';
import { project, RIGHT } from '../run/project.js';
import { scratch } from '../support/cli.js';
import { gatewayCall, guardTask, START, severities, usage } from './records.js';

const DAY = 86_400_000;
const passed = { kind: 'round', gate: 'review', verdict: 'pass', findings: severities() };
const dayOf = (at) => new Date(at).toISOString().slice(0, 10);

async function reportOn(localDir) {
  const { runs, damaged } = await readHistory(BUILTIN_POLICY, { localDir, spend: true });
  return { ...judgeRuns(BUILTIN_POLICY, runs), damaged };
}

test('what `run` prints as spent is in `runs`, with the share of its gates', async () => {
  const { run, cli } = project({
    attempt: { ...RIGHT, say: { costUsd: 0.03 } },
    review: { say: [{ costUsd: 0.01 }, 'VERDICT: pass'] },
  });
  const { cost } = (await run('[T2] add the answer')).json;
  expect(cost).toBeCloseTo(0.04, 9);
  expect((await cli('runs', '--json')).json).toMatchObject({
    runs: [{ source: 'cli', tier: 'T2', spend: { calls: 2, usd: cost }, gateSpend: { usd: 0.01 } }],
    total: { spend: { usd: cost } },
  });
});

test('spend is split by tier, host and the day of each call, and calls during a round are the gate’s', async () => {
  const local = scratch();
  guardTask(local, { host: 'codex' }, [{ kind: 'spawn', work: 'review' }, passed]);
  const call = (task, after, usd) => gatewayCall({ task, at: START + after, usd });
  appendLedger(local, 'gateway', [call('a', 500, 1), call('a', 1500, 2), call('g', 0, 8)]);
  appendLedger(local, 'gateway', [call('a', DAY, 1), call('g', DAY, 4)]);
  const report = await reportOn(local);
  const costs = (rows, key) => rows.map((row) => [row[key], row.spend.usd, row.gateSpend.usd].join(' '));
  expect(costs(report.tiers, 'tier')).toEqual(['T1 12 0', 'T2 4 2']);
  expect(costs(report.hosts, 'host')).toEqual(['gateway 12 0', 'codex 4 2']);
  expect(costs(report.days, 'day')).toEqual([`${dayOf(START)} 11 2`, `${dayOf(START + DAY)} 5 0`]);
  expect(renderRuns(report)).toMatch(/codex .* \$4\.00 +50%/);
});

test('a call that the host and the gateway know by one id counts once, whatever its counts', async () => {
  const message = { id: 'msg_1', model: 'm', usage: { input_tokens: 7, output_tokens: 1 } };
  const local = scratch({ 's.jsonl': JSON.stringify({ type: 'assistant', timestamp: new Date(START + 9), message }) });
  guardTask(local, { host: 'claude-code', transcript: join(local, 's.jsonl') });
  appendLedger(local, 'gateway', [gatewayCall({ task: 'other', answer: 'msg_1' })]);
  expect((await reportOn(local)).runs).toMatchObject([{ id: 'a', spend: { calls: 1, usage: usage(100, 10) } }]);
});

test.each(['fast', 'small-auto'])('a turn of `run` on %s counts once, as the gateway saw it', async (model) => {
  const local = scratch();
  guardTask(local, { host: 'cli' });
  const turn = (id, after) => ({ id, at: START + after, task: 'a', step: 'attempt', model, usage: usage(200, 20) });
  appendLedger(local, 'run', [turn('seen', 900), turn('unseen', 2000)]);
  appendLedger(
    local,
    'gateway',
    [100, 800].map((after) => gatewayCall({ task: 'other', at: START + after })),
  );
  expect((await reportOn(local)).runs).toMatchObject([{ id: 'a', spend: { usage: usage(400, 40) } }]);
});

test('each override is listed with its whole reason, as text', async () => {
  const local = scratch();
  const reason = `${'The table is a scratch copy. '.repeat(4)}\u001b[2Jend`;
  guardTask(local, { tier: 'T3' }, [
    { kind: 'regrade', from: 'T3', tier: 'T2', by: 'person', reason },
    { kind: 'waiver', tier: 'T2', reason: '已当面评审' },
  ]);
  const report = await reportOn(local);
  expect(report.overrides).toMatchObject([{ kind: 'waived' }, { kind: 'lowered', from: 'T3', to: 'T2', reason }]);
  expect(renderRuns(report)).toMatch(/waived the gates +已当面评审\n.*lowered T3 to T2 +The table.* \[2Jend/);
});
