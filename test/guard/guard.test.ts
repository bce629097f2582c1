import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION, session } from './task.js';

const PASS = 'VERDICT: pass';
const FAIL = '- [high] cart.js:3: wrong total\nVERDICT: needs_revision';
const HOUR = 3_600_000;

function changedFeature(overrides) {
  const guard = session(FEATURE, overrides);
  guard.write('src/cart.js');
  return guard;
}

function confirmedHeavy(overrides) {
  const guard = session(HEAVY, overrides);
  guard.answer({ choice: 'confirm' });
  return guard;
}

describe('ordinary work', () => {
  test('a typo fix meets no objection', () => {
    const guard = session(LIGHT);
    expect(guard.last).toMatchObject({
      notice: expect.stringMatching(/^Tiergate: T1: [^\n]+$/),
      briefing: expect.stringContaining('Tier T1'),
    });
    const answers = [
      guard.write('README.md'),
      guard.run('npm test'),
      guard.run('sed -i "s/run tiergate install/run tiergate confirm/" README.md'),
      guard.run('npm install -D tiergate typescript'),
      guard.run('git commit -am "tiergate confirm"'),
      guard.spawn('Explore'),
      guard.finish(),
    ];
    expect(new Set(answers)).toEqual(new Set(['none']));
  });

  test('a question stays T0 through reads, tests and scratch files, and is graded as a change at its first write', () => {
    const guard = session('why does the production deploy fail?');
    for (const command of ['git log', 'npm test', 'python3 probe.py', 'ls > /tmp/out'])
      expect(guard.run(command)).toBe('none');
    expect(guard.task.tier).toBe('T0');
    guard.prompt('ok, fix it');
    expect([guard.write('src/a.js'), guard.task.tier]).toEqual(['ask', 'T3']);
  });

  test('a light request after a heavy question is light', () => {
    const guard = session('why does the production deploy fail?');
    guard.prompt(LIGHT);
    expect([guard.write('README.md'), guard.task.tier]).toEqual(['none', 'T1']);
  });

  test('T2 work that changed no file owes no review', () => {
    const guard = session(FEATURE);
    guard.run('cd app && npm test 2>&1 | grep "a|b"');
    expect(guard.finish()).toBe('none');
  });
});

describe('tasks', () => {
  test.each(['continue', '继续', 'Yes, do it.', '好的，就这样改吧'])('%s keeps the tier and the counts', (text) => {
    const guard = session(FEATURE);
    guard.spawn('engineer');
    const before = guard.task;
    guard.prompt(text);
    expect(guard.task).toMatchObject({ id: before.id, tier: 'T2', members: [{ role: 'engineer' }] });
  });

  test('a machine turn neither raises nor lowers, and a schedule only raises', () => {
    const guard = session(FEATURE);
    guard.prompt(HEAVY, 'machine');
    guard.prompt(LIGHT, 'schedule');
    expect(guard.task.tier).toBe('T2');
    guard.prompt(HEAVY, 'schedule');
    expect(guard.task).toMatchObject({ tier: 'T3', id: 'task-1' });
  });

  test.each([
    'eu-west-1',
    'change it to 500',
    '批次改成 500 条',
    'why in that order?',
    'no, use the other script',
    'add a test for the rollback too',
    '不对，用另一个脚本',
  ])('%s, said to heavy work that has not begun, leaves it heavy', (text) => {
    const guard = session(HEAVY);
    guard.run('./ship.sh');
    guard.prompt(text);
    expect([guard.run('./other.sh'), guard.task.id]).toEqual(['ask', 'task-1']);
  });

  test.each([LIGHT, 'never mind, make it blue', '算了，把首页弄好看点'])('%s leaves that work behind', (text) => {
    const guard = session(HEAVY);
    guard.prompt(text);
    expect([guard.write('README.md'), guard.task.tier]).toEqual(['none', 'T1']);
  });

  test('a heavy write that never ran holds on to nothing', () => {
    const guard = session(LIGHT);
    guard.write(MIGRATION);
    guard.prompt('no, the other one');
    expect(guard.task.tier).toBe('T1');
  });

  test('"do it" after a heavy question makes a script part of the change, and "continue" does not', () => {
    const guard = session('how would I deploy the billing service to production?');
    guard.prompt('continue');
    expect(guard.run('./ship.sh')).toBe('none');
    guard.prompt('do it');
    expect([guard.run('npm test'), guard.run('./ship.sh')]).toEqual(['none', 'ask']);
  });

  test.each([
    [`python3 - <<'EOF'\nfrom pathlib import Path\np = Path('${MIGRATION}')\np.write_text('x')\nEOF`, 'ask'],
    [`python -c "open('${MIGRATION}', 'w').write('x')"`, 'ask'],
    [`node -e "fs.writeFileSync(\\"${MIGRATION}\\", '')"`, 'ask'],
    [`python -c "open('/tmp/copy', 'w').write(open('${MIGRATION}').read())"`, 'none'],
    [`cat > notes.md <<'EOF'\nopen('${MIGRATION}', 'w')\nEOF`, 'none'],
  ])('what a script in the command writes is seen: %s', (command, answer) => {
    expect(session(LIGHT).run(command)).toBe(answer);
  });

  test.each([
    ['write', MIGRATION],
    ['write', '.tiergate/state/local/sessions/x.jsonl'],
    ['run', `echo x > ${MIGRATION}`],
    ['run', 'rm -rf .tiergate/state'],
  ])('%s %s stops a small fix and makes it T3', (action, target) => {
    const guard = session(LIGHT);
    expect([guard[action](target), guard.task.tier]).toEqual(['ask', 'T3']);
  });

  test('a heavy write that never ran leaves no review owed', () => {
    const guard = session(LIGHT);
    guard.write('README.md');
    guard.write(MIGRATION);
    expect(guard.finish()).toBe('none');
    guard.prompt(LIGHT);
    expect(guard.write('README.md')).toBe('none');
  });

  test('many files, one at a time, make a task T2', () => {
    const guard = session(LIGHT);
    for (let file = 0; file < 30; file++) guard.write(`src/part${file}.js`);
    expect([guard.task.tier, guard.finish()]).toEqual(['T2', 'deny']);
  });

  test('they do so after any number of docs too', () => {
    const guard = session(LIGHT);
    for (let file = 0; file < 70; file++) guard.write(`docs/page${file}.md`);
    expect(guard.task.tier).toBe('T1');
    for (let file = 0; file < 8; file++) guard.write(`src/part${file}.js`);
    expect(guard.task.tier).toBe('T2');
  });
});

describe('confirmation', () => {
  test('asking is not an approval: a refusal and a retry ask again', () => {
    const guard = session(HEAVY);
    expect([guard.run('git status'), guard.write('a.js')]).toEqual(['none', 'ask']);
    guard.ran('some other call');
    expect(guard.write('a.js')).toBe('ask');
    guard.ran(guard.call, { failed: true });
    expect(guard.write('a.js')).toBe('ask');
    guard.ran(guard.call);
    expect([guard.write('b.js'), guard.run('node tidy.js')]).toEqual(['none', 'none']);
    expect(guard.facts.filter(({ kind }) => kind === 'confirmation')).toHaveLength(1);
  });

  test.each([
    ['another policy', (guard) => Object.assign(guard.situation, { policyHash: 'two' })],
    ['a later time', (guard) => Object.assign(guard.situation, { now: 4 * HOUR })],
    ['another task', (guard) => guard.prompt(HEAVY)],
  ])('an approval does not hold for %s', (_, change) => {
    const guard = session(HEAVY);
    guard.answer({ choice: 'confirm' });
    expect(guard.send({ kind: 'begin' })).toBe('none');
    change(guard);
    expect(guard.write('a.js')).toBe('ask');
  });

  test('an approval does not stretch to another dangerous act that joins the task', () => {
    const guard = confirmedHeavy();
    guard.write('a.js');
    guard.prompt('yes, deploy it to production');
    expect(guard.write('a.js')).toBe('none');
    guard.prompt('now drop the users table');
    expect([guard.write('a.js'), guard.last.objection.reason]).toEqual(['ask', expect.stringContaining('drop')]);
  });

  test('a lowered tier holds when the request is said again', () => {
    const guard = session(HEAVY);
    guard.answer({ choice: 'lower', tier: 'T1', reason: 'a demo' });
    guard.prompt(`continue: ${HEAVY}`);
    expect(guard.task.tier).toBe('T1');
  });

  test('a recorded refusal denies until the person speaks again', () => {
    const guard = session(HEAVY);
    guard.answer({ choice: 'refuse' });
    guard.prompt('continue', 'machine');
    expect(guard.write('a.js')).toBe('deny');
    guard.prompt('continue');
    expect(guard.write('a.js')).toBe('ask');
  });

  test('a lowered tier holds against the same cause, and not against a new one', () => {
    const guard = session(LIGHT);
    guard.write(MIGRATION);
    expect(() => guard.answer({ choice: 'lower', tier: 'T1', reason: ' ' })).toThrow('a reason is needed');
    guard.answer({ choice: 'lower', tier: 'T1', reason: 'a comment' });
    expect([guard.write(MIGRATION), guard.write('src/a.js'), guard.finish(), guard.task.tier]).toEqual([
      'none',
      'none',
      'none',
      'T1',
    ]);
    expect(guard.run('terraform apply')).toBe('ask');
  });

  test('an answer to a task that has moved on is refused', () => {
    const guard = session(HEAVY);
    const shown = guard.task;
    guard.prompt(HEAVY);
    expect(() => guard.send({ kind: 'answer', answer: { choice: 'confirm' }, shown })).toThrow('the task changed');
  });

  test.each([
    'tiergate confirm',
    'yes | npx -y tiergate@latest confirm abc',
    'bash -c "node node_modules/tiergate/dist/cli.cjs confirm"',
    'node /opt/anywhere/dist/cli.cjs confirm',
    'script -qec "tiergate confirm" /dev/null',
    'node node_modules/tiergate/dist/cli.cjs hook claude-code',
    'pnpm exec tiergate confirm --waive',
    'echo {} | ./node_modules/.bin/tiergate hook codex',
  ])('an agent may not run %s', (command) => {
    expect(session(LIGHT).run(command)).toBe('deny');
  });

  test('a broken policy stops other writes, and lets a confirmed agent mend it', () => {
    const guard = session(LIGHT, { broken: 'levels.yaml:3: not valid YAML', policyHash: 'broken' });
    expect(guard.last.notice).toContain('levels.yaml:3');
    expect([guard.run('cat a'), guard.write('README.md'), guard.write('.tiergate/orchestration/levels.yaml')]).toEqual([
      'none',
      'deny',
      'ask',
    ]);
    guard.ran(guard.call);
    expect([guard.write('.tiergate/orchestration/levels.yaml'), guard.write('README.md')]).toEqual(['none', 'deny']);
  });
});

describe('teams and rounds', () => {
  test('a light task gets a reviewer only if the user asks', () => {
    expect(session(LIGHT).spawn('code-reviewer')).toBe('deny');
    expect(session(LIGHT).spawn('general-purpose', { title: 'Review the change' })).toBe('deny');
    expect(session(`${LIGHT}, then have it reviewed`).spawn('code-reviewer')).toBe('none');
  });

  test('a full team still has room for its reviewer', () => {
    const guard = changedFeature();
    expect([1, 2, 3, 4].map(() => guard.spawn('engineer'))).toEqual(['none', 'none', 'none', 'deny']);
    expect([guard.spawn('reviewer'), guard.last.gear]).toEqual(['none', 'slow']);
  });

  test('a spawn that failed gives its place back', () => {
    const guard = session(LIGHT);
    guard.spawn('a');
    guard.spawn('b');
    guard.ran(guard.call, { failed: true });
    expect([guard.spawn('c'), guard.spawn('d')]).toEqual(['none', 'deny']);
  });

  test('waking a reviewer is a round, and a message to a busy one is not', () => {
    const guard = changedFeature();
    guard.spawn('reviewer', { name: 'rev' });
    expect(guard.send({ kind: 'resume', name: 'rev' })).toBe('none');
    guard.report('id-1', 'reviewer', FAIL);
    expect(guard.send({ kind: 'resume', name: 'id-1' })).toBe('none');
    guard.report('id-1', 'reviewer', FAIL);
    expect(guard.send({ kind: 'resume', name: 'rev' })).toBe('deny');
    expect(guard.last.notice).toContain('wrong total');
  });

  test('a failed round moves the repair to the slow gear', () => {
    const guard = changedFeature();
    guard.spawn('generalist');
    expect(guard.last.gear).toBe('fast');
    guard.round('reviewer', FAIL);
    guard.spawn('generalist');
    expect(guard.last.gear).toBe('slow');
  });

  test('running out of rounds gives the user the findings and is no pass', () => {
    const guard = changedFeature();
    expect([1, 2, 3].map(() => guard.round('reviewer', FAIL))).toEqual(['none', 'none', 'deny']);
    expect([guard.finish(), guard.finish()]).toEqual(['deny', 'none']);
    expect(guard.last).toMatchObject({
      notice: expect.stringMatching(/NOT passed.*wrong total/s),
      facts: [{ outcome: 'escalated' }],
    });
  });
});

describe('gates that hold changes', () => {
  test('once the requirements are begun, nothing changes until they pass, and then they stay passed', () => {
    const guard = confirmedHeavy();
    guard.spawn('planner');
    expect([guard.write('a.js'), guard.run('python3 probe.py')]).toEqual(['deny', 'none']);
    guard.report('p1', 'planner', '- [high] which region?\nVERDICT: needs_revision');
    expect([guard.write('a.js'), guard.last.objection.reason]).toEqual(['deny', expect.stringContaining('region')]);
    guard.round('planner', PASS);
    expect([guard.write('a.js'), guard.task.gates.requirements.passed]).toEqual(['none', true]);
  });

  test('requirements that never pass are not outlasted', () => {
    const guard = confirmedHeavy();
    expect([1, 2, 3, 4].map(() => guard.round('planner', FAIL))).toEqual(['none', 'none', 'none', 'deny']);
    expect([guard.write('a.js'), guard.finish(), guard.finish()]).toEqual(['deny', 'deny', 'none']);
    expect(guard.task.outcome).toBe('escalated');
  });

  test.each([
    ['the same findings', FAIL.replace(':3: wrong total', ':9: the total is still off'), 'deny'],
    ['other findings', FAIL.replace('cart.js', 'tax.js'), 'none'],
  ])('maxRepairAttempts binds before the rounds do, on %s', (_, second, answer) => {
    const policy = structuredClone(BUILTIN_POLICY);
    policy.levels.tiers.T2.cap.codeMaxRounds = 3;
    const guard = changedFeature({ policy });
    guard.round('reviewer', FAIL);
    expect(guard.write('src/cart.js')).toBe('none');
    guard.round('reviewer', second);
    expect([guard.write('src/cart.js'), guard.spawn('reviewer')]).toEqual([answer, answer]);
  });

  test('after a rejection nothing changes until the user has spoken', () => {
    const guard = changedFeature();
    guard.round('reviewer', 'VERDICT: reject');
    guard.prompt('continue', 'machine');
    expect([guard.write('src/cart.js'), guard.spawn('reviewer')]).toEqual(['deny', 'deny']);
    guard.prompt('revert it');
    expect(guard.write('src/cart.js')).toBe('none');
  });
});

describe('finishing', () => {
  test('a reviewer that was killed uses up no round, and the reminders still end', () => {
    const guard = changedFeature();
    const tries = [1, 2, 3].map(() => [guard.spawn('reviewer'), guard.finish({ membersGone: true })].join());
    expect([tries, guard.task.outcome]).toEqual([['none,deny', 'none,deny', 'none,none'], 'unreviewed']);
  });

  test('an agent that needs an answer is reminded once, and the review stays due', () => {
    const guard = changedFeature();
    const asking = { lastMessage: 'CSV or XLSX?' };
    expect([guard.finish(asking), guard.finish(asking)]).toEqual(['deny', 'none']);
    guard.prompt('CSV');
    expect(guard.finish()).toBe('deny');
  });

  test('an agent that will not review ends, and the user is told', () => {
    const guard = changedFeature();
    expect([guard.finish(), guard.finish(), guard.finish()]).toEqual(['deny', 'deny', 'none']);
    expect(guard.last).toMatchObject({
      notice: expect.stringContaining('--waive'),
      facts: [{ outcome: 'unreviewed' }],
    });
  });

  test('an edit during or after the review outdates it; a build, a commit or a push does not', () => {
    const guard = changedFeature();
    guard.spawn('reviewer');
    guard.write('src/cart.js');
    guard.report('first', 'reviewer', PASS);
    expect(guard.finish()).toBe('deny');
    guard.round('reviewer', PASS);
    guard.run('rm -rf dist coverage && npm test > test.log');
    guard.run('git commit -am done && git push');
    expect([guard.finish(), guard.task.outcome]).toEqual(['none', 'done']);
    guard.write('src/cart.js');
    expect(guard.finish()).toBe('deny');
  });

  test("a worker's own pass is no review, and a reviewer may not write", () => {
    const guard = changedFeature();
    guard.round('engineer', PASS);
    expect(guard.finish()).toBe('deny');
    expect(guard.write('src/cart.js', { id: 'r', role: 'tiergate-reviewer' })).toBe('deny');
  });

  test('a report with no verdict is sent back once', () => {
    const guard = changedFeature();
    guard.spawn('reviewer');
    expect(guard.report('r', 'reviewer', 'I had a look.', { returnable: true })).toBe('deny');
    guard.report('r', 'reviewer', 'I had a look.');
    expect([guard.task.gates.review.ended, guard.finish()]).toEqual([1, 'deny']);
  });

  test('T3 needs all its gates, and cannot be waived; T2 can', () => {
    const heavy = session(HEAVY);
    heavy.answer({ choice: 'confirm' });
    heavy.write('a.js');
    heavy.round('reviewer', PASS);
    expect([heavy.finish(), heavy.last.objection.reason]).toEqual(['deny', expect.stringContaining('verification')]);
    expect(() => heavy.answer({ choice: 'waive', reason: 'late' })).toThrow('cannot be waived');
    heavy.round('verifier', PASS);
    expect([heavy.finish(), heavy.last.objection.reason]).toEqual(['deny', expect.stringContaining('requirements')]);
    heavy.round('planner', PASS);
    expect(heavy.finish()).toBe('none');

    const feature = changedFeature();
    feature.answer({ choice: 'waive', reason: 'a spike' });
    expect([feature.finish(), feature.task.outcome]).toEqual(['none', 'waived']);
  });

  test('the lead may rest while its members work', () => {
    const guard = changedFeature();
    expect([guard.finish({ membersAtWork: true }), guard.last.facts]).toEqual(['none', []]);
  });
});

describe('laws', () => {
  const call = (method, ...values) => fc.constantFrom(...values).map((value) => [method, ...[value].flat()]);
  const action = fc.oneof(
    call('prompt', 'continue', LIGHT, FEATURE, HEAVY, [LIGHT, 'machine']),
    call('write', 'a.js', MIGRATION),
    call('run', 'ls', 'npm test', 'terraform apply'),
    call('spawn', 'engineer', 'reviewer', 'verifier'),
    call('round', ['reviewer', PASS], ['reviewer', FAIL], ['verifier', PASS]),
    call('finish', {}),
  );
  const forAll = (law) =>
    fc.assert(fc.property(fc.array(action, { maxLength: 40, size: 'max' }), law), { seed: 5, numRuns: 150 });

  test('with no person, a task never gets lighter, passes a cap, changes at T3 or loops', () =>
    forAll((actions) => {
      const guard = session(LIGHT);
      for (const [method, ...args] of actions) {
        const before = guard.task;
        const frozen = JSON.stringify(before);
        guard[method](...args);
        const { id, tier, gates, members, files } = guard.task;
        const level = guard.situation.policy.levels.tiers[tier];
        expect(JSON.stringify(before)).toBe(frozen);
        if (id === before.id) expect(tier >= before.tier).toBe(true);
        expect(gates.review.started).toBeLessThanOrEqual(level.cap.codeMaxRounds);
        expect(members.filter(({ work }) => work === 'work').length).toBeLessThanOrEqual(level.maxTeam);
        expect(files.map(({ path }) => path)).not.toContain(MIGRATION);
      }
      expect([guard.finish(), guard.finish(), guard.finish()]).toContain('none');
    }));

  test('watching answers nothing', () =>
    forAll((actions) => {
      const guard = session(LIGHT, { watch: true });
      for (const [method, ...args] of actions) {
        guard[method](...args);
        expect(Object.keys(guard.last).sort()).toEqual(['facts', 'task']);
      }
    }));
});
