import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseSince } from '../../src/audit/since.js';
import { REPO, scratch, tiergate, writeFiles } from '../support/cli.js';
import { LEVELS, project, set } from '../support/policy.js';
import { archive, CAUGHT, CLEAN, failedReview, finding, messages, review, START, task, team } from './records.js';

const REAL = join(REPO, '../shared/data/runs');

function runsOf(files, ...args) {
  return tiergate(scratch(files), ['runs', '.', '--json', ...args]);
}

describe('reading records', () => {
  test('gives the expected counts of the real records', ({ skip }) => {
    skip(!existsSync(REAL), '../shared/data/runs is not here');
    const expected = JSON.parse(readFileSync(join(REAL, 'expected.json'), 'utf8')).runs;
    const { runs } = tiergate(scratch(), ['runs', REAL, '--json']).json;
    expect(runs).toHaveLength(expected.length);
    for (const { fidelity, inboxCollected, ...counts } of expected) {
      expect(runs.find(({ path }) => path === counts.path)).toMatchObject(counts);
    }
  });

  test('takes a tree, a workspace, a state folder or one team, and skips what is no run', () => {
    const record = JSON.stringify(team('one', 'T2', CLEAN));
    const folder = scratch({
      'work/a/.agent-teams/one/team.json': record,
      'work/a/.agent-teams/one/inbox/captain.jsonl': messages(3),
      'work/a/.agent-teams/retired-members.json': '[]',
      'work/a/.agent-teams/archive/.staging/team.json': record,
      'work/a/node_modules/x/team.json': record,
      'work/a/site/team.json': '[{"name": "Our team"}]',
      'work/a/mail/inbox/old.jsonl': messages(1),
      'work/b (中文)/records/archive/one/team.json': record,
    });
    const found = (dir) => {
      const { runs, damaged } = tiergate(folder, ['runs', dir, '--json']).json;
      return [...runs.map((run) => `${run.archived} ${run.messages}`), ...damaged];
    };
    expect(found('work')).toEqual(['false 3', 'true 0']);
    expect(found('work/b (中文)/records/archive/one')).toEqual(['true 0']);
    for (const dir of ['work/a', 'work/a/.agent-teams', 'work/a/.agent-teams/one'])
      expect(found(dir)).toEqual(['false 3']);
    expect(tiergate(folder, ['runs', 'nowhere'])).toMatchObject({
      status: 2,
      stderr: 'nowhere: no such file or folder\n',
    });
  });

  test('reads a BOM, CRLF, letter case, quoted numbers and unknown fields, and skips malformed lines', () => {
    const typed = [
      task('t1'),
      failedReview('t2', 't1', [finding('F', 'High')], { kind: 'Review', round: '2', later: {} }),
    ];
    const [run] = runsOf({
      '.agent-teams/a/team.json': `\uFEFF${JSON.stringify(team('a', 'T2', typed), null, 1).replaceAll('\n', '\r\n')}`,
      '.agent-teams/a/inbox/x.jsonl': `\uFEFF${messages(2).replaceAll('\n', '\r\n')}\r\n{"torn\nnull\n[]\n${messages(1).trim()}`,
    }).json.runs;
    expect(run).toMatchObject({
      qualityTasks: 1,
      reviewRounds: 2,
      findings: { high: 1 },
      messages: 3,
      malformedLines: 3,
    });
  });

  test('names each damaged run, reports the others, and prints no body', () => {
    const secret = 'hunter2';
    const tasks = [
      task('t1', { subject: secret, output: secret }),
      failedReview('t2', 't1', [finding(secret, 'high', { file: secret })]),
    ];
    const folder = scratch({
      ...archive(team('good\u001b[2J', 'T2', tasks, { description: `Refactor with ${secret}` })),
      '.agent-teams/torn/team.json': `{"description": ${secret}`,
      '.agent-teams/odd/team.json': JSON.stringify({ tasks: secret }),
      '.agent-teams/gbk/team.json': Buffer.from([0x7b, 0xd6, 0xd8, 0xb9]),
      '.agent-teams/lost/inbox/captain.jsonl': messages(1, secret),
    });
    const [text, json, audit] = [
      ['runs', '.'],
      ['runs', '.', '--json'],
      ['audit', '--runs', '.'],
    ].map((args) => tiergate(folder, args));
    expect([text.status, json.json.runs.length]).toEqual([0, 1]);
    for (const name of ['torn', 'odd', 'gbk', 'lost'])
      expect(text.stderr).toContain(`Skipped .agent-teams/${name}/team.json`);
    for (const { stdout, stderr } of [text, json, audit]) {
      expect(stdout + stderr).not.toContain(secret);
      expect(stdout + stderr).not.toContain('\u001b');
    }
  });

  test('teams that share a name are shown by their folders', () => {
    const record = JSON.stringify(team('one', 'T2', CLEAN));
    const folder = scratch({ 'a/.agent-teams/one/team.json': record, 'b/.agent-teams/one/team.json': record });
    expect(tiergate(folder, ['runs', '.']).stdout).toMatch(/^a\/\.agent-teams\/one .*\nb\/\.agent-teams\/one /m);
  });

  test('--since keeps the runs that were active in the period', () => {
    const late = [task('t1', { updatedAt: Date.UTC(2026, 10, 2) })];
    const { runs } = runsOf(
      archive(team('old', 'T1', [task('t1')]), team('long', 'T1', late)),
      '--since',
      '2026-11-01',
    ).json;
    expect(runs.map(({ id }) => id)).toEqual(['long']);
  });

  test('--since takes dates and spans, and refuses the rest', () => {
    const read = (text) => parseSince(text, START + 14 * 86_400_000);
    expect(['2026-09-01', '2w', '１４D', '336h', '2026-09-01T08:00+08:00'].map(read)).toEqual(Array(5).fill(START));
    for (const text of ['01/02/2026', '2026-02-30', '7', 'soon']) expect(() => read(text)).toThrow('--since cannot be');
  });
});

describe('against the plan', () => {
  test('puts an unreviewed T3 first, then the too light, the too heavy and the right', () => {
    const byHand = [task('t1'), review('t2', 't1'), review('t3', 't1'), review('t4', 't1')];
    const pending = [task('t1'), review('t2', 't1', { status: 'pending', verdict: undefined })];
    const { runs } = runsOf({
      ...archive(
        team('right', 'T2', CAUGHT),
        team('reviewed-typo', 'T1', CLEAN),
        team('rounds', 'T2', byHand),
        team('abandoned', 'T2', pending),
        team('own-review', 'T2', [task('t1'), review('t2', 't1', { assignee: 'engineer' })]),
        team('z-unreviewed', 'T3', [task('t1', { verdict: 'pass' })]),
      ),
      '.agent-teams/under-way/team.json': JSON.stringify(team('under-way', 'T2', pending)),
    }).json;
    expect(runs.map(({ id, fit }) => `${id}: ${fit}`)).toEqual([
      'z-unreviewed: too light',
      'abandoned: too light',
      'own-review: too light',
      'reviewed-typo: too heavy',
      'rounds: too heavy',
      'under-way: not finished',
      'right: right',
    ]);
    expect(runs[4].deviations).toEqual([{ kind: 'rounds', gate: 'review', actual: 3, allowed: 2 }]);
  });

  test('the overhead comes with its limits, and its estimate moves with the policy', async () => {
    const { folder, run, edit } = project();
    const tasks = Array.from({ length: 8 }, (_, index) => task(`t${index}`));
    writeFiles(folder, {
      ...archive(team('a', 'T1', tasks)),
      '.agent-teams/archive/a/inbox/captain.jsonl': `${messages(393)}{"torn`,
    });
    const { stdout } = await run('runs', '.');
    expect(stdout).toMatch(/T1 +1 run +6 messages, 3 tasks +65\.5× +2\.7×/);
    expect(stdout).toMatch(/proxy that assumes two messages a task.*no measured saving/);
    expect(stdout).toContain('too heavy: 8 tasks > 3');
    expect(stdout).toContain('Not counted: 1 inbox line that could not be read as a JSON message, in a.');
    edit(LEVELS, set('tiers.T1.cap.codeMaxRounds', 9));
    expect((await run('runs', '--json')).json.tiers[0].overhead).toMatchObject({
      sampleSize: 1,
      estimatedMessages: 22,
      byMessages: 17.9,
    });
  });
});

test('a team whose gates failed, and whose repair nobody reviewed, has not passed', () => {
  const tasks = [
    task('t0', { kind: 'requirements', assignee: 'planner' }),
    task('t1', { kind: 'implementation' }),
    task('t2', { kind: 'verification', assignee: 'verifier', status: 'failed', dependencies: ['t1'] }),
    failedReview('t3', 't1', [finding('F1')], { verdict: 'reject' }),
    task('t4', { kind: 'repair', sourceTaskId: 't1' }),
  ];
  expect(tiergate(scratch(archive(team('orders', 'T3', tasks))), ['runs', '.']).stdout).toContain(
    'not passed: the verification failed, the review failed, the last change was not reviewed',
  );
});
