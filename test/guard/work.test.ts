import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { submit } from '../../src/guard/session/session.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { commitAll, git, scratch, tiergate, writeFiles } from '../support/cli.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION } from './task.js';

const code = (name, lines = 300) =>
  Array.from({ length: lines }, (_, line) => `export const ${name}${line} = ${line};\n`).join('');
const FILES = {
  'src/cart.js': code('cart'),
  'src/auth/login.js': '// Chekc the password.\nexport const login = (user) => user.ok;\n',
  '.gitignore': 'local/\ndist/\n',
};
/** The guard allows for one tick of the file system's clock, and a real prompt takes longer than that. */
const TICK_MS = 15;

function repository() {
  const folder = scratch(FILES);
  commitAll(folder);
  return folder;
}

/** A session whose calls really change the files. Each method gives `deny`, `ask` or `none`. */
async function agent(folder, prompt, more = {}) {
  const session = { workspace: findWorkspace({ cwd: folder }), host: 'codex', session: 's', canAsk: true, ...more };
  let calls = 0;
  const self = {
    async send(event) {
      self.call = `call-${++calls}`;
      self.last = await submit(session, { call: self.call, ...event });
      return self.last.objection?.answer ?? 'none';
    },
    async prompt(text) {
      await sleep(TICK_MS);
      return self.send({ kind: 'prompt', text, from: 'person' });
    },
    async write(path, newText, by) {
      const answer = await self.send({ kind: 'write', paths: [path], edits: [{ path, newText }], by });
      if (answer === 'none') writeFiles(folder, { [path]: newText });
      return answer;
    },
    /** The command is only shown to the guard. `effect` stands in for it. */
    async run(command, effect) {
      const answer = await self.send({ kind: 'command', command });
      if (answer === 'none') effect?.();
      return answer;
    },
    script: (files) => self.run('node codemod.js', () => writeFiles(folder, files)),
    git: (...args) => self.run(`git ${args.join(' ')}`, () => git(folder, ...args)),
    async review() {
      const answer = await self.send({ kind: 'spawn', members: [{ role: 'reviewer', name: `r${calls}` }] });
      await self.send({ kind: 'report', by: { id: `r${calls - 1}` }, report: { verdict: 'pass', findings: [] } });
      return answer;
    },
    finish: (event) => self.send({ kind: 'finish', ...event }),
  };
  await (prompt ? self.prompt(prompt) : sleep(TICK_MS));
  return self;
}

describe('what the work owes', () => {
  const big = { 'src/cart.js': code('other') };
  test.each([
    ["a script's edits count, and their size raises", LIGHT, (a) => a.script(big), 'deny'],
    ['a script that changes nothing owes nothing', FEATURE, (a) => a.script({}), 'none'],
    [
      'what a build generates counts',
      LIGHT,
      (a, folder) => a.run('npm run build', () => writeFiles(folder, big)),
      'deny',
    ],
    [
      "the user's edits while tests run do not",
      LIGHT,
      (a, folder) => a.run('npm test', () => writeFiles(folder, big)),
      'none',
    ],
    ['build output is no work', FEATURE, (a) => a.script({ 'dist/a.js': code('a'), 'a.log': code('a') }), 'none'],
    ['a write to an ignored file is work', FEATURE, (a) => a.write('local/a.js', code('a')), 'deny'],
    [
      'a small change settles lower',
      FEATURE,
      (a) => a.write('src/cart.js', code('cart').replace('= 1;', '= 2;')),
      'none',
    ],
    [
      'a comment typo in an auth file costs nothing',
      'fix the authentication comment',
      async (a) =>
        expect(await a.write('src/auth/login.js', FILES['src/auth/login.js'].replace('Chekc', 'Check'))).toBe('none'),
      'none',
    ],
    [
      'work that was taken back owes nothing',
      FEATURE,
      async (a, folder) => {
        await a.write('src/cart.js', code('other'));
        await a.write('src/new.js', code('fresh'));
        await a.git('checkout', '--', '.');
        await a.run('rm src/new.js', () => rmSync(join(folder, 'src/new.js')));
      },
      'none',
    ],
    ['a file that is only moved is not large', LIGHT, (a) => a.git('mv', 'src/cart.js', 'src/basket.js'), 'none'],
    [
      'a write that failed is no work',
      FEATURE,
      async (a) => {
        await a.send({ kind: 'write', paths: ['src/cart.js'] });
        await a.send({ kind: 'ran', call: a.call, failed: true });
      },
      'none',
    ],
    [
      'a write that the disk does not show still counts',
      FEATURE,
      (a) => a.send({ kind: 'write', paths: ['src/a.js'] }),
      'deny',
    ],
  ])('%s', async (_, prompt, work, answer) => {
    const folder = repository();
    const a = await agent(folder, prompt);
    await work(a, folder);
    expect(await a.finish()).toBe(answer);
  });

  describe.each([
    ['a script', (a) => a.script({ ...big, 'src/new.js': code('fresh') })],
    ['a write', (a) => a.write('src/cart.js', big['src/cart.js'])],
  ])('the work of %s', (_, change) => {
    test.each([
      ['committed', ['add -A', 'commit -qm x']],
      ['stashed', ['stash -u']],
      ['left on another branch', ['checkout -qb side', 'add -A', 'commit -qm x', 'checkout -q main']],
    ])('is still work once it is %s', async (_, commands) => {
      const a = await agent(repository(), LIGHT);
      await change(a);
      for (const command of commands) await a.git(...command.split(' '));
      expect(await a.finish()).toBe('deny');
    });
  });

  test("the user's earlier edits are not the task's, even in a file that it edits and commits", async () => {
    const folder = repository();
    writeFiles(folder, { 'src/cart.js': code('mine'), [MIGRATION]: 'DROP TABLE a;' });
    const a = await agent(folder, LIGHT);
    await a.run('npm run build');
    await a.write('src/cart.js', code('mine').replace('= 1;', '= 2;'));
    await a.git('add', '-A');
    await a.git('commit', '-qm', 'x');
    expect([await a.finish(), a.last.task.files.map(({ path }) => path)]).toEqual(['none', ['src/cart.js']]);
  });

  test("another session's writes, an earlier task's and another branch's are not the task's", async () => {
    const folder = repository();
    git(folder, 'checkout', '-qb', 'side');
    writeFiles(folder, { 'src/side.js': code('side') });
    commitAll(folder);
    git(folder, 'checkout', '-q', 'main');
    const [a, b] = [await agent(folder, FEATURE), await agent(folder, FEATURE, { session: 'other' })];
    await a.write('src/cart.js', code('other'));
    await a.review();
    await a.finish();
    await a.prompt(LIGHT);
    await a.git('checkout', '-q', 'side');
    await b.write('src/theirs.js', code('theirs'));
    await a.script({ 'src/cart.js': code('other').replace('= 1;', '= 2;') });
    expect([await a.finish(), await b.finish()]).toEqual(['none', 'deny']);
  });

  test.each(['git apply fix.patch', 'git stash pop', 'git ls-files | xargs sed -i s/a/b/'])(
    '%s after a pass outdates it, if it changes something',
    async (command) => {
      const folder = repository();
      const a = await agent(folder, FEATURE);
      await a.write('src/cart.js', code('other'));
      await a.review();
      await a.run(command);
      expect(await a.finish()).toBe('none');
      await a.run(command, () => writeFiles(folder, { 'src/tax.js': 'export const tax = 0;' }));
      expect([await a.finish(), a.last.objection?.reason]).toEqual(['deny', expect.stringContaining('Files changed')]);
    },
  );

  test('outside git, a script under a heavy request is reviewed, and a check is not', async () => {
    const a = await agent(scratch(FILES), FEATURE);
    await a.run('npm test');
    expect(await a.finish()).toBe('none');
    await a.script({});
    expect(await a.finish()).toBe('deny');
  });

  test('work that turns out to be T3 is confirmed before its gates, or before the finish where nobody can ask', async () => {
    const asking = await agent(repository(), LIGHT);
    const silent = await agent(repository(), LIGHT, { canAsk: false });
    for (const a of [asking, silent]) await a.script({ [MIGRATION]: 'DROP TABLE users;' });
    expect([await asking.finish(), await asking.review()]).toEqual(['deny', 'ask']);
    expect([await silent.finish(), silent.last.objection.reason]).toEqual([
      'deny',
      expect.stringContaining('tiergate confirm'),
    ]);
  });

  test("a script's unreviewed edits do not ship, even in a later light task, until they are taken back", async () => {
    const a = await agent(repository(), FEATURE);
    await a.script({ 'src/cart.js': code('other') });
    await a.prompt(LIGHT);
    expect([a.last.task.tier, await a.finish(), a.last.notice]).toEqual([
      'T1',
      'none',
      expect.stringContaining('still owes'),
    ]);
    expect(await a.run('git commit -am x && git push origin main')).toBe('deny');
    await a.git('checkout', '--', '.');
    expect(await a.run('git push origin main')).toBe('none');
  });

  test('a call may not edit and ship at once, unless the edit owes nothing', async () => {
    const a = await agent(repository(), '[T2] tidy the cart');
    expect(await a.run('sed -i s/a/b/ src/cart.js && git commit -am x && git push origin main')).toBe('deny');
    await a.prompt(LIGHT);
    expect(await a.run('sed -i s/a/b/ README.md && git commit -am x && git push origin main')).toBe('none');
  });

  test.each([
    'node codemod.js && git commit -am x && git push origin main',
    'git apply fix.patch && git commit -am x && git push origin main',
    'git ls-files | xargs sed -i s/a/b/ && git commit -am x && git push origin main',
    'npx eslint --fix . && git commit -am x && git push origin main',
    'cp /tmp/new.js src/cart.js && git commit -am x && git push origin main',
    'git cherry-pick abc123 && git push origin main',
  ])('%s would ship edits that no gate has seen', async (command) => {
    const a = await agent(repository(), FEATURE);
    expect(await a.run(command)).toBe('deny');
    expect(await a.run('sed -n 1p src/cart.js && npm test && git commit -am x && git push origin main')).toBe('none');
  });

  test.each([
    ['a linked worktree', 'local/side', ['worktree', 'add', '-qb', 'side', 'local/side']],
    ['a nested repository', 'local/inner', ['init', '-q', 'local/inner']],
  ])('a script in %s counts', async (_, inner, setUp) => {
    const folder = repository();
    const a = await agent(folder, LIGHT);
    await a.git(...setUp);
    await a.run(`cd ${inner} && node codemod.js`, () => writeFiles(join(folder, inner), big));
    expect(await a.finish()).toBe('deny');
  });

  test('work that was written in a worktree does not ship once that is merged and removed', async () => {
    const folder = repository();
    git(folder, 'worktree', 'add', '-qb', 'side', 'local/side');
    const a = await agent(folder, FEATURE);
    await a.write('local/side/src/new.js', code('fresh'));
    commitAll(join(folder, 'local/side'));
    await a.git('merge', '-q', 'side');
    await a.git('worktree', 'remove', 'local/side');
    expect(await a.run('git push origin main')).toBe('deny');
  });

  test('a script counts when it ends in the background after the finish', async () => {
    const folder = repository();
    const a = await agent(folder, LIGHT);
    await a.script({});
    await a.finish();
    writeFiles(folder, big);
    await a.send({ kind: 'prompt', text: '<task-notification>', from: 'machine' });
    expect(await a.finish()).toBe('deny');
  });

  test('a script counts in a file that another session wrote earlier, and in tracked code under "build"', async () => {
    const folder = repository();
    writeFiles(folder, { 'packages/build/a.js': 'a();' });
    commitAll(folder);
    const [a, b] = [await agent(folder, LIGHT), await agent(folder, LIGHT, { session: 'other' })];
    await b.write('src/cart.js', code('cart').replace('= 1;', '= 2;'));
    await b.finish();
    await sleep(TICK_MS);
    await a.script({ ...big, 'packages/build/a.js': 'b();' });
    await b.prompt('thanks');
    await a.finish();
    expect(a.last.task.files.map(({ path }) => path)).toEqual(['packages/build/a.js', 'src/cart.js']);
  });

  test.each([
    ['write', { kind: 'write', paths: ['src/cart.js'] }],
    ['script', { kind: 'command', command: 'node codemod.js' }],
  ])('a %s that was asked about counts if the disk shows it, with no word from the host', async (_, call) => {
    const folder = repository();
    const a = await agent(folder, HEAVY);
    expect([await a.send(call), await a.finish()]).toEqual(['ask', 'none']);
    await a.send(call);
    writeFiles(folder, big);
    expect(await a.finish()).toBe('deny');
  });

  test.each([[['stash', 'stash pop']], [['checkout -qb side', 'commit -qam x', 'checkout -q main']]])(
    "the user's edits stay theirs through git %s",
    async (commands) => {
      const folder = repository();
      writeFiles(folder, big);
      const a = await agent(folder, LIGHT);
      for (const command of commands) await a.git(...command.split(' '));
      await sleep(TICK_MS);
      await a.run('npm run build');
      expect(await a.finish()).toBe('none');
    },
  );

  test("what a rebase brings into the task's own file is not its work", async () => {
    const folder = repository();
    git(folder, 'checkout', '-qb', 'side');
    writeFiles(folder, { 'src/cart.js': code('cart') + code('theirs') });
    commitAll(folder);
    git(folder, 'checkout', '-q', 'main');
    const a = await agent(folder, LIGHT);
    await a.write('src/cart.js', code('cart').replace('= 1;', '= 2;'));
    await a.git('commit', '-qam', 'x');
    await a.git('rebase', '-q', 'side');
    expect(await a.finish()).toBe('none');
  });

  test('a pass does not cover work that lay in a stash while it was given', async () => {
    const a = await agent(repository(), FEATURE);
    await a.write('src/cart.js', code('other'));
    await a.git('stash');
    await a.review();
    await a.git('stash', 'pop');
    expect(await a.finish()).toBe('deny');
  });

  test.each(['node codemod.js', 'npm run codegen', 'sed -i s/a/b/ src/*.js', 'find src -exec sed -i s/a/b/ {} +'])(
    'outside git, %s is reviewed once, and again if it runs again',
    async (command) => {
      const a = await agent(scratch(FILES), FEATURE);
      await a.run(command);
      expect([await a.finish(), await a.review(), await a.finish()]).toEqual(['deny', 'none', 'none']);
      await a.run(command);
      expect(await a.finish()).toBe('deny');
    },
  );

  test('a folder that cannot exist does not stop a command', async () => {
    const a = await agent(repository(), LIGHT);
    expect(await a.run(`cd ${'x'.repeat(300)} && node a.js`)).toBe('none');
  });

  test('no copy is kept of a file of secrets', async () => {
    const folder = repository();
    writeFiles(folder, { 'local/.env': 'KEY=old-value' });
    const a = await agent(folder, LIGHT);
    await a.send({ kind: 'write', paths: ['local/.env', 'src/cart.js'] });
    const copies = join(folder, '.git/tiergate/copies');
    expect(readdirSync(copies).map((name) => readFileSync(join(copies, name), 'utf8'))).toEqual([FILES['src/cart.js']]);
  });
});

describe('lost state', () => {
  test.each([
    ['a write', (a) => a.write('src/cart.js', code('other'))],
    ['a script', (a) => a.script({ 'src/cart.js': code('other') })],
  ])('a cleared conversation starts light, and still may not ship what %s owes', async (_, change) => {
    const folder = repository();
    await change(await agent(folder, FEATURE));
    const next = await agent(folder, undefined, { session: 'next' });
    await next.send({ kind: 'recap', cleared: true });
    await next.prompt(LIGHT);
    expect([next.last.task.tier, await next.finish(), await next.run('git push origin main')]).toEqual([
      'T1',
      'none',
      'deny',
    ]);
  });

  test("a fork owes the edits of its parent's last script", async () => {
    const folder = repository();
    await (await agent(folder, FEATURE)).script({ 'src/cart.js': code('other') });
    const fork = await agent(folder, 'continue', { session: 'fork' });
    expect(await fork.finish()).toBe('deny');
  });

  test('git clean -fdx forgets no review', async () => {
    const folder = repository();
    const a = await agent(folder, FEATURE);
    await a.write('src/cart.js', code('other'));
    await a.git('clean', '-fdx');
    expect(await a.finish()).toBe('deny');
  });

  test.each([
    ['says that it is one', (fork) => fork.send({ kind: 'recap', continued: true }), 'ask'],
    ['only says "continue"', (fork) => fork.prompt('continue'), 'ask'],
    ['is a new session with a request of its own', (fork) => fork.prompt(LIGHT), 'none'],
  ])('a fork of a confirmed T3 session that %s', async (_, begin, answer) => {
    const folder = repository();
    const parent = await agent(folder, HEAVY);
    await parent.send({ kind: 'answer', answer: { choice: 'confirm' }, via: 'host', shown: parent.last.task });
    const fork = await agent(folder, undefined, { session: 'fork' });
    await begin(fork);
    expect(await fork.write('src/a.js', 'go();')).toBe(answer);
  });
});

test('tiergate raise raises the open task, and only to T3', async () => {
  const folder = repository();
  const raise = (tier) => tiergate(folder, ['raise', tier, '--reason', 'it moves money', '--json']);
  expect(raise('T3')).toMatchObject({ status: 2, stderr: expect.stringContaining('no task') });
  const a = await agent(folder, LIGHT);
  expect([raise('T2').status, raise('t3').json.tier]).toEqual([2, 'T3']);
  expect([await a.write('src/a.js', 'go();'), a.last.objection.reason]).toEqual([
    'ask',
    expect.stringContaining('moves money'),
  ]);
});
