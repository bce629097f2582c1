import { describe, expect, test } from 'vitest';
import { FEATURE, HEAVY, LIGHT, MIGRATION, session } from './task.js';

const PASS = 'VERDICT: pass';
const FAIL = '- [high] cart.js:3: wrong total\nVERDICT: needs_revision';
const FILLER = 'Move the button to the left, and give the list a heading of its own. '.repeat(12);
const edit = (guard, path, newText = 'go();', by = undefined) =>
  guard.send({ kind: 'write', paths: [path], edits: [{ path, oldText: 'stop();', newText }], by });

describe('asking late', () => {
  test.each([
    ['git fetch && git checkout -b work origin/main', 'none'],
    ['corepack pnpm --filter api run test:unit', 'none'],
    ['gh auth status; gh api repos/a/b/pulls; terraform --version', 'none'],
    ['cat > docs/plan.md <<EOF\nStep one.\nEOF', 'none'],
    ['python3 -c "import json, sys; print(json.load(sys.stdin))"', 'none'],
    ['python3 -c "import app; app.reset()"', 'ask'],
    ["node -e \"require('child_process').execSync('./go')\"", 'ask'],
    ['npm run lint -- --fix', 'ask'],
    ['curl -s -X POST localhost:3000/jobs', 'ask'],
    ['git apply fix.patch', 'ask'],
    ['node build-and-ship.js', 'ask'],
  ])('under a T3 request, %s gives %s', (command, answer) => {
    expect(session(HEAVY).run(command)).toBe(answer);
  });

  test('a docs edit neither asks nor owes, and the first code edit asks', () => {
    const guard = session(HEAVY);
    expect([guard.write('README.md'), edit(guard, 'docs/a.md'), edit(guard, 'src/a.js')]).toEqual([
      'none',
      'none',
      'ask',
    ]);
    const docs = session(HEAVY);
    edit(docs, 'README.md');
    expect([docs.finish(), docs.last.facts]).toMatchObject(['none', [{ outcome: 'done', settled: 'T1' }]]);
  });

  test('a task that stops for its confirmation is recorded as held, and not as done', () => {
    const guard = session(HEAVY, { canAsk: false });
    expect([edit(guard, 'src/a.js'), guard.finish()]).toEqual(['deny', 'none']);
    expect(guard.last.facts).toMatchObject([{ kind: 'finish', outcome: 'held' }]);
    guard.answer({ choice: 'confirm' });
    guard.finish();
    expect(guard.last.facts).toMatchObject([{ kind: 'finish', outcome: 'done' }]);
  });

  test('the user is told once that the review has passed', () => {
    const guard = session(FEATURE);
    guard.write('src/cart.js');
    guard.round('reviewer', PASS);
    const told = () => guard.finish() && guard.last.notice;
    expect([told(), told()]).toEqual(['Tiergate: this T2 change has passed its independent review.', undefined]);
  });

  test('a subject that a long plan only names is reviewed, and asks at a second sign', () => {
    const guard = session(`${FILLER}The page sits beside the authentication module.`);
    expect([guard.task.tier, guard.run('./format.sh'), edit(guard, 'src/list.js')]).toEqual(['T3', 'none', 'none']);
    expect([guard.finish(), guard.last.objection.reason]).toEqual(['deny', expect.stringContaining('T2 change')]);
    expect(edit(guard, 'src/auth/login.js')).toBe('ask');
  });

  test("a gate's member that a person let start is not asked about again", () => {
    const guard = session(FEATURE);
    guard.write('src/cart.js');
    guard.round('reviewer', `TIER: T3\n${PASS}`);
    expect([guard.spawn('verifier'), guard.run('./probe.sh', { id: 'v', role: 'verifier' })]).toEqual(['ask', 'none']);
  });

  test('a heavy step asks however deeply it is buried', () => {
    expect(edit(session(`${FILLER}Then drop the users table. ${FILLER}`), 'src/list.js')).toBe('ask');
  });
});

describe('replies', () => {
  const QUESTION = 'How would you drop the users table?';
  test.each([
    [QUESTION, undefined, 'Great, please go ahead with that approach', 'ask'],
    [QUESTION, undefined, '好，就按这个方案来做', 'ask'],
    [QUESTION, undefined, 'yep, add the smallest script for it and a test', 'ask'],
    [QUESTION, 'Shall I do that?', LIGHT, 'none'],
    ['drop the users table', undefined, 'rename it to users_old', 'ask'],
    ['drop the users table', 'It holds rows. What should happen to them?', 'rename the table to users_old', 'ask'],
    ['why is the page slow?', 'The table is unused. I would drop the audit table.', 'yes', 'ask'],
    ['why is the page slow?', 'The table is unused. I would drop the audit table.', LIGHT, 'none'],
    ['why is the page slow?', 'An image is too large. This is not T3 work. Shrink it?', 'yes', 'none'],
    [LIGHT, 'Fixed. Shall I deploy it to production too?', 'sure', 'ask'],
  ])('%j, answered with %j and then %j, gives %s', (first, lastMessage, reply, answer) => {
    const guard = session(first);
    guard.finish({ lastMessage });
    guard.prompt(reply);
    expect(edit(guard, 'src/a.js')).toBe(answer);
  });

  test("a wrapper's instructions are not the request", () => {
    expect(session(`<system_instruction>Refactor freely.</system_instruction>\n${LIGHT}`).task.tier).toBe('T1');
    expect(session(`<system_instruction>${HEAVY}</system_instruction>\ngo`).task.tier).toBe('T3');
  });

  test('a lowering holds for the same file in the next request, and not for another', () => {
    const guard = session(LIGHT);
    guard.write(MIGRATION);
    guard.answer({ choice: 'lower', tier: 'T1', reason: 'a typo' });
    guard.write(MIGRATION);
    guard.finish();
    guard.prompt('fix the same typo two lines below');
    expect([guard.write(MIGRATION), guard.finish(), guard.write('db/migrations/0043.sql')]).toEqual([
      'none',
      'none',
      'ask',
    ]);
  });

  test('a small follow-up to reviewed work is weighed by itself', () => {
    const guard = session(FEATURE);
    guard.write('src/cart.js');
    guard.round('reviewer', PASS);
    guard.finish();
    guard.prompt('yes, do it');
    expect([edit(guard, 'src/cart.js'), guard.finish()]).toEqual(['none', 'none']);
  });
});

describe('a review that was skipped', () => {
  function skipped(overrides) {
    const guard = session(FEATURE, overrides);
    guard.write('src/cart.js');
    guard.finish({ final: true });
    guard.prompt(LIGHT);
    return guard;
  }

  test('holds no light turn, and is named at each finish', () => {
    const guard = skipped();
    for (const turn of [1, 2]) {
      expect([turn, guard.task.tier, edit(guard, 'README.md'), guard.finish()]).toEqual([turn, 'T1', 'none', 'none']);
      expect(guard.last.notice).toContain('task-1');
      guard.prompt(LIGHT);
    }
  });

  test('can be made up for, or waived, in a later task', () => {
    const [reviewed, waived] = [skipped(), skipped()];
    expect(reviewed.round('reviewer', PASS)).toBe('none');
    waived.send({
      kind: 'answer',
      answer: { choice: 'waive', reason: 'a spike' },
      shown: { id: 'task-1', tier: 'T2' },
    });
    for (const guard of [reviewed, waived]) {
      guard.finish();
      guard.prompt(LIGHT);
      expect(guard.task.debt).toBeUndefined();
    }
  });

  test('is remembered after a rejection too, with new rounds', () => {
    const guard = session(FEATURE);
    guard.write('src/cart.js');
    guard.round('reviewer', 'VERDICT: reject');
    guard.finish({ final: true });
    guard.prompt(LIGHT);
    expect([guard.task.debt.id, guard.round('reviewer', PASS), guard.finish()]).toEqual(['task-1', 'none', 'none']);
  });

  test('is not carried under --watch, where each request is a task of its own', () => {
    const guard = skipped({ watch: true });
    expect(guard.facts.filter(({ kind }) => kind === 'start').map(({ tier }) => tier)).toEqual(['T2', 'T1']);
    expect(guard.task.debt).toBeUndefined();
  });
});

describe('raising', () => {
  test('the agent is told how, and its raise is confirmed before the team grows', () => {
    const guard = session(LIGHT);
    expect(guard.last.briefing).toContain('tiergate raise T3 --reason');
    guard.run('tiergate raise T2 --reason x');
    expect(guard.task.tier).toBe('T1');
    expect([guard.run('npx tiergate raise T3 --reason "it moves money"'), guard.task.tier]).toEqual(['none', 'T3']);
    expect([1, 2, 3].map(() => guard.spawn('engineer'))).toEqual(['none', 'none', 'deny']);
    expect(edit(guard, 'src/a.js')).toBe('ask');
    guard.ran(guard.call);
    expect([guard.spawn('engineer'), guard.finish()]).toEqual(['none', 'deny']);
    expect(guard.last.objection.reason).toContain('verification');
  });

  test.each([
    ['TIER: T3', 'T3', 'deny'],
    ['TIER: T1', 'T2', 'none'],
  ])("a reviewer's %s leaves the task at %s", (line, tier, answer) => {
    const guard = session(FEATURE);
    guard.write('src/cart.js');
    guard.round('reviewer', `${line}\n${PASS}`);
    expect([guard.task.tier, guard.finish()]).toEqual([tier, answer]);
  });

  test('a person who has lowered a raise is not asked again', () => {
    const guard = session(LIGHT);
    guard.run('tiergate raise T3 --reason money');
    guard.answer({ choice: 'lower', tier: 'T1', reason: 'play money' });
    guard.run('tiergate raise T3 --reason money');
    expect([guard.task.tier, edit(guard, 'src/a.js')]).toEqual(['T1', 'none']);
  });
});

describe('seats', () => {
  test('explorers have a limit of their own, and need a seat to write', () => {
    const guard = session(LIGHT);
    const answers = Array.from({ length: 9 }, (_, index) => guard.spawn('Explore', { name: `e${index}` }));
    expect(answers.join(' ')).toBe(`${'none '.repeat(8)}deny`);
    expect([guard.spawn('engineer'), guard.write('a.js', { id: 'e0' }), guard.write('a.js', { id: 'e1' })]).toEqual([
      'none',
      'none',
      'deny',
    ]);
  });

  test.each(['/simplify', 'review my branch'])(
    'after %s, parallel reviewers are one round with the worst verdict',
    (prompt) => {
      const guard = session(prompt);
      expect(['a', 'b', 'c'].map((name) => guard.spawn('code-reviewer', { name }))).toEqual(['none', 'none', 'none']);
      for (const [id, text] of Object.entries({ a: PASS, b: FAIL, c: PASS })) guard.report(id, 'code-reviewer', text);
      expect(guard.facts.filter(({ kind }) => kind === 'round')).toMatchObject([
        { round: 1, verdict: 'needs_revision' },
      ]);
      expect(guard.spawn('code-reviewer')).toBe('deny');
    },
  );

  test('a spawn that the host never started gives its seat back', () => {
    const guard = session(LIGHT);
    for (const role of ['a', 'b']) guard.spawn(role);
    guard.finish({ membersGone: true });
    expect(guard.spawn('c')).toBe('none');
  });

  test('a reviewer may write its report, and its pass still counts', () => {
    const guard = session(FEATURE);
    guard.write('src/cart.js');
    guard.spawn('reviewer', { name: 'r' });
    const paths = ['reviews/cart.md', 'src/cart.js', 'README.md', 'CLAUDE.md'];
    expect(paths.map((path) => guard.write(path, { id: 'r' }))).toEqual(['none', 'deny', 'deny', 'deny']);
    guard.report('r', 'reviewer', PASS);
    expect(guard.finish()).toBe('none');
  });
});
