import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditPolicy } from '../../src/audit/audit.js';
import { demoteIn } from '../../src/audit/demotion.js';
import { teamRun } from '../../src/audit/team-run.js';
import { countFindings, totalFindings } from '../../src/catches/findings.js';
import { validateTeam } from '../../src/generated/team.js';
import { validated } from '../../src/input/validate.js';
import { soundPolicy } from '../../src/loading/load.js';
import { commitAll, writeFiles } from '../support/cli.js';
import { LEVELS, policyFiles, project, set } from '../support/policy.js';
import { archive, CAUGHT, CLEAN, failedReview, finding, review, severities, task, team } from './records.js';

const source = soundPolicy(policyFiles());
const EVIDENCE = 'state/gate-evidence.json';
const FOLDER = { name: 'a', path: 'a', archived: true, inboxes: 0, messages: 0, malformedLines: 0 };
const VERIFIED = [task('t1'), task('t2', { kind: 'verification', assignee: 'verifier', dependencies: ['t1'] })];
const FAILED_VERIFICATION = [VERIFIED[0], { ...VERIFIED[1], status: 'failed' }];

function runOf(tasks, tier = 'T2', id = 'a') {
  const record = JSON.parse(JSON.stringify(team(id, tier, tasks)));
  return teamRun(
    source.policy,
    validated(record, validateTeam, () => ({ file: 'team.json' })),
    FOLDER,
  );
}

const plain = (subject, fields) => [
  task('t1'),
  task('t2', { subject, assignee: 'bo', dependencies: ['t1'], ...fields }),
];
const sentBack = { verdict: 'needs_revision', findings: [finding('F1')] };

describe('what counts as a check', () => {
  test.each([
    ['a review recorded as plain work', plain('独立评审', sentBack), ['review sent-back']],
    [
      'one known only by its seed id',
      plain('Second look', { profileSeedId: 'code-review', verdict: 'pass' }),
      ['review passed'],
    ],
    ['one known only by its findings', plain('Second look', sentBack), ['review sent-back']],
    ["a reviewer's verdict", plain('阶段 1 总验收', { assignee: 'gate-reviewer', verdict: 'pass' }), ['review passed']],
    ['one with no dependency', plain('Review the change', { dependencies: [], verdict: 'pass' }), ['review passed']],
    ['findings in prose only', plain('Code review', { output: 'Two bugs.' }), ['review unknown']],
    ['a verification as plain work', plain('Verify the build', { verdict: 'pass' }), ['verification passed']],
    ['a failed verification', FAILED_VERIFICATION, ['verification sent-back']],
    [
      'a rejected requirement',
      [task('t1', { kind: 'requirements', status: 'failed', verdict: 'reject' })],
      ['requirements sent-back'],
    ],
    [
      'a pass that leaves a minor finding',
      [task('t1'), review('t2', 't1', { findings: [finding('F', 'low')] })],
      ['review found'],
    ],
    [
      'a minor finding that was fixed',
      [task('t1'), review('t2', 't1', { findings: [finding('F', 'low', { resolved: true })] })],
      ['review found'],
    ],
    ['a re-review that only repeats a finding', CAUGHT, ['review sent-back', 'review passed']],
    [
      'a reviewer that crashed',
      [task('t1'), review('t2', 't1', { status: 'failed', verdict: undefined })],
      ['review unknown'],
    ],
    ["the author's own review", [task('t1'), review('t2', 't1', { assignee: 'Engineer' })], ['review self']],
    [
      "the author's review behind a verification",
      [...VERIFIED, task('t3', { kind: 'review', dependencies: ['t2'] })],
      ['verification passed', 'review self'],
    ],
    ["an author's verdict", plain('Second half', { verdict: 'pass' }), []],
    ['a fix of review findings', plain('[P1] Fix the review findings', { verdict: 'pass' }), []],
    ['work on a captcha', plain('登录页验证码', { verdict: 'pass' }), []],
    [
      'an audit that is the job itself',
      [task('t1', { subject: '安全审查' }), task('t2', { subject: '性能审查', assignee: 'bo' })],
      [],
    ],
    ['a cancelled review', [task('t1'), review('t2', 't1', { status: 'cancelled' })], []],
  ])('%s', (_name, tasks, expected) => {
    expect(runOf(tasks).checks.map(({ gate, result }) => `${gate} ${result}`)).toEqual(expected);
  });

  const [work, failed, repair] = CAUGHT;
  const again = (findings) => [work, failed, repair, failedReview('t4', 't3', findings, { round: 2 })];
  test.each([
    ['repeated as resolved', CAUGHT, 1],
    ['repeated as still open', again([finding('F1')]), 1],
    ['renumbered and resolved', again([finding('R1', 'high', { problem: 'Problem F1', resolved: true })]), 1],
    ['a new problem under an old id', again([finding('F1', 'high', { problem: 'Another' })]), 2],
    ['the same id about other work', [work, failed, task('t5'), failedReview('t6', 't5', [finding('F1')])], 2],
    [
      'repeated along plain work',
      [
        ...plain('Review', sentBack),
        task('t3', { subject: 'Fix the findings', dependencies: ['t2'] }),
        task('t4', { subject: 'Re-review', assignee: 'bo', dependencies: ['t3'], ...sentBack }),
      ],
      1,
    ],
  ])('a finding %s', (_name, tasks, count) => {
    expect(totalFindings(runOf(tasks).checks)).toEqual(severities({ high: count }));
  });

  test('any links, cycles and gaps included, give no more findings than were recorded', () => {
    const id = fc.nat(6).map((n) => `t${n}`);
    const anyTask = fc.record({
      kind: fc.constantFrom('work', 'review', 'repair', 'verification', 'requirements'),
      subject: fc.constantFrom('Review', 'Build'),
      dependencies: fc.array(id, { maxLength: 2 }),
      reviewedTaskId: fc.option(id, { nil: undefined }),
      sourceTaskId: fc.option(id, { nil: undefined }),
      findings: fc.array(
        id.map((each) => finding(each)),
        { maxLength: 2 },
      ),
    });
    const check = (fields) => {
      const run = runOf(fields.map((each, index) => task(`t${index}`, each)));
      expect(countFindings(totalFindings(run.checks))).toBeLessThanOrEqual(countFindings(run.findingsBySeverity));
    };
    fc.assert(fc.property(fc.array(anyTask, { maxLength: 6 }), check), { seed: 4, numRuns: 300 });
  });
});

const fiveOf = (make) => [...'abcde'].map(make);

describe('verdicts', () => {
  test('keep, demote and no evidence; a copy of a run adds nothing', () => {
    const runs = [runOf(CAUGHT), runOf(CAUGHT), ...fiveOf((id) => runOf(VERIFIED, 'T2', `v${id}`))];
    const verified = soundPolicy(policyFiles({ [LEVELS]: set('tiers.T2.gates', ['verification', 'review']) }));
    const [requirements, verification, reviewGate] = auditPolicy(verified, { runs }).gates;
    expect(requirements.verdict).toBe('no evidence');
    expect(verification).toMatchObject({ verdict: 'demote', fired: 5, catchRateUpTo: expect.closeTo(0.451, 2) });
    expect(reviewGate).toMatchObject({
      verdict: 'keep',
      fired: 2,
      catches: [{ run: 'a', task: 't2', findings: { high: 1 } }],
    });
  });

  test('no demotion rests on a few runs, or is one that the verifier would refuse', () => {
    const clean = fiveOf((id) => runOf(VERIFIED, 'T3', `v${id}`));
    const few = auditPolicy(source, { runs: clean.slice(1) });
    expect([few.gates[1].verdict, few.demotions]).toEqual(['no evidence', []]);
    const needed = auditPolicy(source, { runs: [...clean, runOf(CAUGHT)] });
    expect([needed.gates[1], needed.demotions]).toMatchObject([{ verdict: 'keep', required: true }, []]);
  });

  test('a gate that found only minor things is kept, and is said to have sent nothing back', () => {
    const runs = [runOf(plain('Review', { verdict: 'pass', findings: [finding('A', 'medium'), finding('B', 'low')] }))];
    expect(auditPolicy(source, { runs }).gates[2]).toMatchObject({
      verdict: 'keep',
      sentBack: 0,
      findings: severities({ medium: 1, low: 1 }),
    });
  });

  test('of two copies of a run, the later state counts, whichever is found first', () => {
    const runs = [runOf(CAUGHT), runOf(CAUGHT.slice(0, 2))];
    expect(auditPolicy(source, { runs }).gates[2].fired).toBe(2);
  });

  test('self-approval is no evidence', () => {
    const runs = [runOf([task('t1', { verdict: 'pass' }), review('t2', 't1', { assignee: 'engineer' })])];
    expect(auditPolicy(source, { runs }).gates[2]).toMatchObject({ verdict: 'no evidence', fired: 0, selfChecks: 1 });
  });

  test('demotion drops a gate that a tier may lack, and leaves the rounds of a gate with catches', () => {
    const files = policyFiles({
      [LEVELS]: (text) => text.replace('gates: [review]', 'gates:\n    - verification\n    - review'),
    });
    const [{ text }, policy] = [files.find(({ path }) => path === LEVELS), soundPolicy(files)];
    const runs = [
      ...['T2', 'T3'].flatMap((tier) => fiveOf((id) => runOf(VERIFIED, tier, tier + id))),
      runOf(CAUGHT, 'T3', 'c'),
    ];
    expect(demoteIn(text, auditPolicy(policy, { runs }).demotions)).toBe(
      policyFiles().find(({ path }) => path === LEVELS).text,
    );
  });
});

describe('audit --runs', () => {
  test('suggests a diff that it does not apply, and that keeps every floor', async () => {
    const { folder, run, read, edit } = project();
    writeFiles(folder, archive(...['T2', 'T3'].flatMap((tier) => fiveOf((id) => team(tier + id, tier, CLEAN)))));
    const levels = read(LEVELS);
    expect((await run('audit', '--runs', '.')).stdout).toContain(
      'fired 10 times and never changed a result; that proves little',
    );
    const { demotion } = (await run('audit', '--runs', '.', '--json')).json;
    edit(LEVELS, (text) => applyPatch(text, demotion));
    const { tiers } = soundPolicy(policyFiles({ [LEVELS]: read(LEVELS) })).policy.levels;
    const { T3 } = soundPolicy(policyFiles({ [LEVELS]: levels })).policy.levels.tiers;
    expect([tiers.T2.gates, tiers.T2.cap.codeMaxRounds]).toEqual([['review'], 1]);
    expect(tiers.T3).toEqual({ ...T3, cap: { ...T3.cap, codeMaxRounds: T3.floor.codeMaxRounds } });
    await run('compose');
    expect((await run('verify-tiers')).status).toBe(0);
  });

  test('verify-tiers prints the catches, and fails when their gate leaves a tier that had it', async () => {
    const { folder, run, read, edit } = project();
    const failures = async () => {
      await run('compose');
      return (await run('verify-tiers', '--json')).json.findings.map(({ check, cause }) => `${check}: ${cause}`);
    };
    edit(LEVELS, set('tiers.T2.gates', ['verification', 'review']));
    writeFiles(folder, archive(team('a', 'T2', FAILED_VERIFICATION), team('typo', 'T1', CAUGHT)));
    await run('audit', '--runs', '.');
    expect(await failures()).toEqual([]);
    expect((await run('verify-tiers')).stdout).toContain(
      'run typo (graded T1: possible under-grading), task t2: 1 finding (1 high)',
    );

    // Neither a later period nor the loss of the records, nor an audit after the removal, erases the evidence.
    const evidence = read('state/gate-evidence.json');
    edit(LEVELS, set('tiers.T2.gates', ['review']));
    expect((await run('audit', '--runs', '.', '--since', '2026-12-01', '--json')).json.gates[1]).toMatchObject({
      verdict: 'no evidence',
      earlierCatches: 1,
    });
    rmSync(join(folder, '.agent-teams'), { recursive: true });
    expect((await run('audit', '--runs', '.', '--json')).json.gates[1].verdict).toBe('keep');
    expect(read('state/gate-evidence.json')).toBe(evidence);
    expect(await failures()).toEqual([expect.stringContaining('gate-evidence: T2 has lost its verification gate')]);
  });

  test('plain audit judges by the records of the project too, and saves nothing', async () => {
    const { folder, run, path } = project();
    writeFiles(folder, archive(team('a', 'T2', CAUGHT)));
    expect((await run('audit', '--json')).json.gates[2].verdict).toBe('keep');
    expect(existsSync(path(EVIDENCE))).toBe(false);
  });

  test('--base fails when evidence is deleted or thinned, or a gate leaves a tier that got it after the audit', async () => {
    const { folder, run, path, read, edit } = project();
    writeFiles(folder, archive(team('a', 'T3', FAILED_VERIFICATION), team('b', 'T3', FAILED_VERIFICATION)));
    await run('audit', '--runs', '.');
    edit(LEVELS, set('tiers.T2.gates', ['verification', 'review']));
    commitAll(folder);
    const saved = read(EVIDENCE);
    const causesWith = async (change) => {
      const evidence = JSON.parse(saved);
      change?.(evidence.gates.verification);
      if (change) edit(EVIDENCE, JSON.stringify(evidence));
      else rmSync(path(EVIDENCE));
      const { findings } = (await run('verify-tiers', '--base', 'main', '--json')).json;
      return findings.filter(({ check }) => check === 'base-evidence').map(({ cause }) => cause);
    };
    expect(await causesWith(({ catches }) => catches.push({ ...catches[0], run: 'c' }))).toEqual([]);
    expect(await causesWith(({ catches }) => catches.pop())).toEqual([expect.stringMatching(/lost 1 catch.*run b/)]);
    expect(await causesWith(({ tiers }) => tiers.pop())).toEqual([expect.stringContaining('its hold on T3')]);
    edit(LEVELS, set('tiers.T2.gates', ['review']));
    expect(await causesWith()).toEqual([
      expect.stringContaining('T2 has lost its verification gate'),
      expect.stringContaining('lost 2 catches'),
    ]);
  });

  test('damaged evidence stops both commands and is not overwritten', async () => {
    const { run, read, edit } = project();
    await run('compose');
    edit('state/gate-evidence.json', '<<<<<<< ours');
    for (const result of [await run('audit', '--runs', '.'), await run('verify-tiers')]) {
      expect(result).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('.tiergate/state/gate-evidence.json'),
      });
    }
    expect(read('state/gate-evidence.json')).toBe('<<<<<<< ours');
  });
});
