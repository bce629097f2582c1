import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditPolicy, judgeRuns, readHistory } from '../../src/audit/index.js';
import { soundPolicy } from '../../src/loading/load.js';
import { appendLedger } from '../../src/storage/ledger.js';
import { gatewayWith } from '../gateway/harness.js';
import { REPO, scratch, tiergate } from '../support/cli.js';
import { mockModel, piEnv, runPi, textOf } from '../support/pi.js';
import { policyFiles, set } from '../support/policy.js';
import { archive, CLEAN, gatewayCall, guardTask, START, severities, team, usage } from './records.js';

const prices = { mine: { input: 1, output: 10, cacheRead: 0.1, cacheWrite: 2 } };
const source = soundPolicy(policyFiles({ 'orchestration/models.yaml': set('prices', prices) }));
const round = (verdict, findings) => ({ kind: 'round', gate: 'review', verdict, findings: severities(findings) });
const finish = (outcome) => ({ kind: 'finish', outcome });
const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const stamp = (seconds) => new Date(START + seconds * 1000).toISOString();

function claudeRow(id, seconds, output, input = 1000) {
  const usage = {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: 5000,
    cache_creation_input_tokens: 500,
  };
  return {
    type: 'assistant',
    sessionId: 's1',
    cwd: '/project',
    timestamp: stamp(seconds),
    message: { id, model: 'mine', usage },
  };
}

function piRow(id, seconds, input, total = 0) {
  const message = { role: 'assistant', model: 'auto', usage: { ...usage(input, 10), cost: { total } } };
  return { type: 'message', id, timestamp: stamp(seconds), message };
}

async function runsIn(localDir, query = {}) {
  return (await readHistory(source.policy, { localDir, spend: true, ...query })).runs;
}

async function spendIn(localDir) {
  return Object.fromEntries((await runsIn(localDir)).map(({ id, spend }) => [id, spend]));
}

describe("the guard's ledger", () => {
  test('gives runs and evidence, with a finding counted once over rounds', async () => {
    const local = scratch();
    guardTask(local, { task: 'caught' }, [
      round('needs_revision', { high: 2 }),
      round('needs_revision', { high: 1, low: 1 }),
      finish('escalated'),
    ]);
    guardTask(local, { task: 'raised', tier: 'T1' }, [
      { kind: 'regrade', tier: 'T3' },
      { ...finish('unreviewed'), tier: 'T3' },
    ]);
    guardTask(local, { task: 'changed-nothing' }, [finish('done')]);
    const runs = await runsIn(local);
    expect(judgeRuns(source.policy, runs).runs).toMatchObject([
      { id: 'raised', tier: 'T3', fit: 'too light' },
      { id: 'caught', fit: 'not passed', reviewRounds: 2, qualityTasks: 2, findings: severities({ high: 2, low: 1 }) },
      { id: 'changed-nothing', fit: 'right' },
    ]);
    expect(auditPolicy(source, { runs }).gates[2]).toMatchObject({ verdict: 'keep', fired: 2 });
  });

  test.each([
    ['a T3 task that never ended', 'T3', [], { fit: 'not finished' }],
    ['a T3 task that nobody confirmed', 'T3', [{ kind: 'finish', outcome: 'held' }], { fit: 'not finished' }],
    [
      'a lowered task',
      'T3',
      [
        { kind: 'regrade', by: 'person', from: 'T3', tier: 'T1' },
        { ...finish('done'), tier: 'T1' },
      ],
      { fit: 'lowered', loweredFrom: 'T3' },
    ],
    [
      'a change after the pass',
      'T2',
      [round('pass', {}), finish('unreviewed')],
      { fit: 'too light', deviations: [{ kind: 'unchecked' }] },
    ],
    [
      'a rejected review',
      'T2',
      [round('reject', {}), finish('escalated')],
      { fit: 'not passed', deviations: [{ kind: 'failed', gate: 'review' }] },
    ],
    ['a repair that passed', 'T2', [round('needs_revision', {}), round('pass', {}), finish('done')], { fit: 'right' }],
  ])('says what happened to %s', async (_, tier, facts, expected) => {
    const local = scratch();
    guardTask(local, { tier }, facts);
    expect(judgeRuns(source.policy, await runsIn(local)).runs).toMatchObject([expected]);
  });

  test('is read by both commands, here and under DIR, past a torn line', () => {
    const folder = scratch({ '.tiergate/state/local/ledger/guard-2026-09-01.jsonl': '{"v":1,"at' });
    guardTask(join(folder, '.tiergate/state/local'), { task: 'here' }, [round('reject', { blocker: 1 })]);
    guardTask(join(folder, 'other/.tiergate/state/local'), { task: 'there' });
    const { json, stderr } = tiergate(folder, ['runs', '.', '--json']);
    expect(json.runs.map(({ id }) => id)).toEqual(['here', 'there']);
    expect(stderr).toContain('guard-2026-09-01.jsonl:1');
    expect(tiergate(folder, ['audit']).stdout).toContain('run here (T2), task review-1: 1 finding (1 blocker)');
  });

  test('entries of the wrong shape, an unreadable file and a stray copy spoil nothing else', async () => {
    const row = (entry) => jsonl({ v: 1, ...entry });
    const local = scratch({
      'ledger/gateway-2026-08-30.jsonl/in-the-way': '',
      'ledger/gateway-2026-08-31.jsonl': [{ usage: undefined }, { usd: '1' }, { tier: 'T9' }, { at: 1e99 }]
        .map((fields) => row(gatewayCall(fields)))
        .join(''),
      'ledger/gateway-2026-09-01.jsonl.bak': row(gatewayCall()),
      'ledger/gateway-2026-09-01 copy 2.jsonl': row(gatewayCall()),
    });
    guardTask(local, {}, [{ kind: 'round', gate: 'review' }, round('pass')]);
    appendLedger(local, 'gateway', [gatewayCall({ task: 'a' })]);
    const { runs, damaged } = await readHistory(source.policy, { localDir: local, spend: true });
    expect(runs).toMatchObject([{ id: 'a', rounds: { review: 1 }, spend: { calls: 1, usd: 0.01 } }]);
    expect(damaged.map(({ line, cause }) => [line, cause])).toEqual([
      [3, 'not a version 1 ledger entry'],
      [undefined, 'is a folder, not a file'],
      [1, 'not a version 1 ledger entry, nor are 3 more in this file'],
    ]);
  });

  test('the ledgers of several machines, each copied to a folder of its own, are all counted', () => {
    const dir = scratch();
    for (const machine of ['web1', 'web2'])
      appendLedger(join(dir, machine, 'state/local'), 'gateway', [gatewayCall({ task: 'a' })]);
    expect(tiergate(scratch(), ['runs', dir, '--json']).json.runs).toMatchObject([{ spend: { calls: 2 } }]);
  });

  test('a task that was cut off is marked, and totals cover the runs that are not listed', async () => {
    const local = scratch();
    guardTask(local, { task: 'cut-off', tier: 'T3', at: START + 5000 });
    guardTask(local, { task: 'unreviewed' }, [finish('unreviewed')]);
    guardTask(local, { task: 'done' }, [finish('done')]);
    expect(judgeRuns(source.policy, await runsIn(local), { limit: 2 })).toMatchObject({
      runs: [
        { id: 'unreviewed', unfinished: undefined },
        { id: 'cut-off', unfinished: true },
      ],
      unlisted: 1,
      tiers: [{ tier: 'T2', fits: { 'too light': 1, right: 1 } }, { tier: 'T3' }],
    });
  });

  test("a period counts a guarded task whole, and none of another client's earlier calls", async () => {
    const local = scratch();
    guardTask(local, {}, [round('pass'), finish('done')]);
    appendLedger(
      local,
      'gateway',
      [0, 2000].flatMap((ms) => ['a', 'other'].map((task) => gatewayCall({ task, at: START + ms }))),
    );
    const runs = await runsIn(local, { since: START + 1000 });
    expect(runs.map(({ id, spend }) => [id, spend.calls])).toEqual([
      ['a', 2],
      ['other', 1],
    ]);
  });

  test('a DSH task and its team record are one run', async () => {
    const [local, dir] = [scratch(), scratch(archive(team('crew', 'T1', CLEAN, { createdAt: START + 500 })))];
    guardTask(local, { host: 'dsh', session: 's-crew' }, [round('pass')]);
    appendLedger(local, 'gateway', [gatewayCall({ task: 's-crew', at: START + 900 })]);
    expect(await runsIn(local, { dir })).toMatchObject([{ id: 'crew', tier: 'T2', spend: { usd: 0.01 } }]);
  });
});

describe('tokens and cost', () => {
  test('Claude Code: the largest row of a response, subagents included, split between the tasks of a session', async () => {
    const local = scratch({
      's1.jsonl': `${jsonl(claudeRow('m1', 1, 2), claudeRow('m1', 2, 300), { type: 'user', usage: 1 }, claudeRow('m2', 70, 50))}{"usage":`,
      's1/subagents/agent-x.jsonl': jsonl({ ...claudeRow('m3', 5, 100), isSidechain: true, agentId: 'x' }),
      's2.jsonl': jsonl(claudeRow('m1', 2, 300), claudeRow('m4', 130, 7)),
    });
    for (const [task, session, seconds] of [
      ['a', 's1', 0],
      ['b', 's1', 60],
      ['resumed', 's2', 120],
      ['deleted', 's3', 0],
    ]) {
      guardTask(local, {
        host: 'claude-code',
        task,
        session,
        at: START + seconds * 1000,
        transcript: join(local, `${session}.jsonl`),
      });
    }
    const { a, b, resumed, deleted } = await spendIn(local);
    expect(a).toMatchObject({ calls: 2, usage: usage(2000, 400, 10_000, 1000), usd: expect.closeTo(0.009, 9) });
    expect([b.usage.output, resumed.usage.output, deleted]).toEqual([50, 7, undefined]);
  });

  test("Pi: its own cost, a reviewer's session, and a model with no price", async () => {
    const local = scratch({
      's1.jsonl': jsonl(piRow('e1', 1, 100, 0.5), piRow('e2', 2, 200)),
      'reviewer.jsonl': jsonl(piRow('e1', 3, 400, 0.25)),
    });
    guardTask(local, { transcript: join(local, 's1.jsonl') }, [
      { ...round('pass'), memberTranscript: join(local, 'reviewer.jsonl') },
    ]);
    expect((await spendIn(local)).a).toMatchObject({ calls: 3, usage: usage(700, 30), usd: 0.75, unpricedCalls: 1 });
  });

  test.each(['a', 's1', 'a-hash'])(
    'a call in a transcript and in the gateway, as task %s, counts once',
    async (task) => {
      const local = scratch({
        's1.jsonl': jsonl(piRow('e1', 10, 100, 9), piRow('e2', 20, 200, 9), piRow('direct', 25, 400, 0.5)),
      });
      guardTask(local, { transcript: join(local, 's1.jsonl') });
      appendLedger(local, 'gateway', [
        gatewayCall({ task, at: START + 9990 }),
        gatewayCall({
          task,
          at: START + 19_990,
          usage: usage(420, 20),
          faults: [{ model: 'main/small', fault: 'format' }],
        }),
        gatewayCall({ task: 'stranger', at: START + 21_000, usage: usage(55, 5), tier: 'T3' }),
      ]);
      const { a, stranger, ...others } = await spendIn(local);
      expect(a).toMatchObject({ calls: 3, usage: usage(920, 40), usd: 0.52 });
      expect([stranger.usage, others]).toEqual([usage(55, 5), {}]);
    },
  );

  test.each(['directly', 'through the gateway'])(
    'a reviewed task in the real Pi, %s, counts each call once',
    async (route) => {
      const model = await mockModel(({ messages }) => {
        if (messages.some((message) => textOf(message).includes('You did not make this change')))
          return 'VERDICT: pass';
        return messages.some(({ role }) => role === 'tool')
          ? 'Done.'
          : { tool: 'write', args: { path: 'a.txt', content: 'a' } };
      });
      const upstream = { url: model.baseUrl, close() {} };
      const gateway = route === 'directly' ? undefined : await gatewayWith({ mock: upstream });
      const folder = gateway?.cwd ?? scratch();
      const env = piEnv(gateway ? { baseUrl: `${gateway.url}/v1` } : model);
      expect((await runPi(folder, ['-e', REPO, '-p', '[T2] Refactor the settings page'], env)).status).toBe(0);
      await gateway?.close();
      const calls = model.requests.length;
      expect(tiergate(folder, ['runs', '--json']).json.runs).toMatchObject([
        {
          source: 'pi',
          tier: 'T2',
          reviewRounds: 1,
          fit: 'right',
          spend: { calls, usage: usage(100 * calls, 10 * calls) },
        },
      ]);
      expect(tiergate(folder, ['runs']).stdout).toMatch(new RegExp(`T2 .* ${110 * calls} +unpriced +right`));
    },
  );
});
