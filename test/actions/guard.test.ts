import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { submit } from '../../src/guard/session/session.js';
import { listCopies } from '../../src/storage/rescue/copies.js';
import { restoreCopy } from '../../src/storage/rescue/restore.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { ledgerText } from '../guard/ledger.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION, session } from '../guard/task.js';
import { commitAll, git, scratch, tiergate, writeFiles } from '../support/cli.js';
import { hasTerminal, inTerminal } from '../support/terminal.js';

const DROP = 'dropdb shop';
const PASS = 'VERDICT: pass';
const HOUR = 3_600_000;
const codeOf = (guard) => guard.last.objection.code;
const type = (guard, text, typed = true) => guard.send({ kind: 'prompt', text, from: 'person', typed });

describe('approvals', () => {
  test('an approved action owes no gates, and is asked about again in the next task', () => {
    const guard = session(LIGHT);
    expect([guard.run(DROP), guard.last.objection.reason]).toEqual(['ask', expect.stringContaining('stored data')]);
    guard.ran(guard.call);
    expect([guard.run(`${DROP} 2>&1 | tail`), guard.task.tier, guard.finish()]).toEqual(['none', 'T1', 'none']);
    guard.prompt('fix the typo in the footer');
    expect(guard.run(DROP)).toBe('ask');
  });

  test('asking, a call that failed to start, and an old yes approve nothing', () => {
    const guard = session(LIGHT);
    guard.run(DROP);
    guard.ran(guard.call, { failed: true });
    expect(guard.run(DROP)).toBe('ask');
    guard.ran(guard.call);
    guard.situation.now = 4 * HOUR;
    expect(guard.run(DROP)).toBe('ask');
  });

  test('a yes does not follow the command to another cluster', () => {
    const guard = session(LIGHT);
    guard.run('kubectl delete ns web');
    guard.ran(guard.call);
    expect(guard.run('kubectl config use-context live && kubectl delete ns web')).toBe('ask');
  });

  test('confirming a T3 edit approves no action', () => {
    const guard = session(LIGHT);
    guard.write(MIGRATION);
    guard.ran(guard.call);
    const commands = ['terraform destroy', 'tiergate uninstall codex', 'tiergate scan --write', 'rm -rf ~'];
    expect(commands.map((command) => guard.run(command))).toEqual(['ask', 'ask', 'ask', 'deny']);
  });

  test('a refusal holds until the person speaks', () => {
    const guard = session(LIGHT);
    guard.run(DROP);
    guard.send({ kind: 'answer', answer: { choice: 'refuse' }, via: 'host', shown: guard.task, code: codeOf(guard) });
    expect(guard.run(DROP)).toBe('deny');
    guard.prompt('ok, go ahead');
    expect(guard.run(DROP)).toBe('ask');
  });
});

describe('where the host cannot ask', () => {
  const stopped = (prompt = LIGHT) => {
    const guard = session(undefined, { canAsk: false });
    type(guard, prompt);
    expect(guard.run(DROP)).toBe('deny');
    return [guard, codeOf(guard)];
  };

  test.each([
    'confirm CODE',
    ' Confirm　CODE。',
    '确认CODE',
    '`tiergate confirm CODE`',
    '确认：CODE',
    'confirm  "CODE"',
    '‘confirm CODE’',
  ])('"%s" answers', (text) => {
    const [guard, code] = stopped();
    expect(guard.last.notice).toContain(`reply "confirm ${code}"`);
    type(guard, 'what would that remove?');
    type(guard, text.replace('CODE', code));
    expect([guard.run(DROP), guard.run('dropdb other')]).toEqual(['none', 'deny']);
  });

  test.each([
    ['a prompt that no person typed', (code) => [`confirm ${code}`, false]],
    ['a mention of the code', (code) => [`do not confirm ${code}`]],
    ['another code', () => ['confirm 00000000']],
  ])('%s does not', (_, promptFor) => {
    const [guard, code] = stopped();
    type(guard, ...promptFor(code));
    expect(guard.run(DROP)).toBe('deny');
  });

  test('a yes that is not used lasts for one more prompt', () => {
    const answers = [1, 2].map((prompts) => {
      const [guard, code] = stopped();
      guard.send({ kind: 'answer', answer: { choice: 'confirm' }, via: 'terminal', shown: guard.task, code });
      for (let count = 0; count < prompts; count++) guard.prompt('fix the typo in the footer');
      return guard.run(DROP);
    });
    expect(answers).toEqual(['none', 'deny']);
  });

  test("a task's own code is taken too", () => {
    const guard = session(LIGHT, { canAsk: false });
    expect(guard.write(MIGRATION)).toBe('deny');
    guard.task.id = '3fa9c1d207';
    type(guard, 'confirm 3fa9c1d207');
    expect(guard.write(MIGRATION)).toBe('none');
  });
});

describe('gates', () => {
  test('nothing ships while a review is owed, and a deploy then asks', () => {
    const guard = session(FEATURE);
    guard.write('src/cart.ts');
    const commands = [
      'git commit -am x && git push origin main',
      'npm publish',
      'git push --force-with-lease origin mine',
    ];
    expect(commands.map((command) => guard.run(command))).toEqual(['deny', 'deny', 'none']);
    guard.run('gh pr merge');
    expect(guard.last.objection.reason).toContain('Run the review.');
    guard.round('reviewer', PASS);
    expect(commands.map((command) => guard.run(command))).toEqual(['none', 'ask', 'none']);
  });

  test('under a T3 request the first action on production is reviewed, once', () => {
    const guard = session(HEAVY);
    guard.answer({ choice: 'confirm' });
    expect([guard.run('helm upgrade api .'), guard.last.objection.reason]).toEqual([
      'deny',
      expect.stringContaining('Run the review.'),
    ]);
    expect(guard.round('reviewer', PASS)).toBe('none');
    expect(guard.run('helm upgrade api .')).toBe('ask');
    guard.ran(guard.call);
    expect([guard.run(DROP), guard.finish()]).toEqual(['ask', 'none']);
  });
});

describe('in a project', () => {
  async function project(files = {}, isRepository = true) {
    const folder = scratch({ 'src/a': 'old\n', ...files });
    if (isRepository) commitAll(folder);
    const workspace = findWorkspace({ cwd: folder });
    const start = async (name, more = {}) => {
      const own = { workspace, host: 'codex', session: name, ...more };
      await submit(own, { kind: 'prompt', text: LIGHT, from: 'person' });
      return (command) => submit(own, { kind: 'command', call: 'call', command });
    };
    return { folder, workspace, start, run: await start('first') };
  }

  test.each([
    'git reset --hard && git clean -fd',
    'cd src && rm -r ../src',
    'rm src/a src/b',
    'git add -A && git reset --hard',
    'git stash -u && git stash drop',
    'mv src old && rm -r old',
  ])('%s passes once a copy is kept, which brings the work back', async (command) => {
    const { folder, workspace, run } = await project();
    writeFiles(folder, { 'src/a': 'new\r\n', 'src/b': 'untracked' });
    const { objection, notice } = await run(command);
    const [copy, another] = listCopies(workspace);
    expect([objection, notice, another]).toEqual([
      undefined,
      expect.stringContaining(`tiergate rescue ${copy.id}`),
      undefined,
    ]);
    git(folder, 'reset', '--hard');
    git(folder, 'clean', '-fd');
    restoreCopy(workspace, copy);
    expect(['src/a', 'src/b'].map((path) => readFileSync(join(folder, path), 'utf8'))).toEqual([
      'new\r\n',
      'untracked',
    ]);
  });

  test('with nothing to lose, or under --watch, nothing is kept', async () => {
    const { folder, workspace, run, start } = await project();
    expect((await run('git reset --hard')).notice).toBeUndefined();
    writeFiles(folder, { 'src/a': 'new' });
    await (await start('watched', { watch: true }))('git reset --hard');
    expect(listCopies(workspace)).toEqual([]);
  });

  test('where no copy can be made, a folder asks and one ordinary file does not', async () => {
    const { run } = await project({}, false);
    expect((await run('rm -r src')).objection.reason).toContain('No copy can be kept');
    expect((await run('rm src/a')).objection).toBeUndefined();
  });

  test('the branch and the scripts are read from the disk, and the ledger gets only the kind', async () => {
    const { folder, run } = await project({ 'package.json': '\uFEFF{"scripts": {"tidy": "dropdb zanzibar"}}' });
    git(folder, 'checkout', '-qB', 'main');
    expect((await run('git push -f')).objection.reason).toContain('main on origin');
    git(folder, 'checkout', '-qb', 'mine');
    expect((await run('git push -f')).objection).toBeUndefined();
    expect((await run('npm run tidy')).objection.reason).toContain('dropdb zanzibar, in the script "tidy"');
    expect(ledgerText(folder)).toContain('destroy-data');
    expect(ledgerText(folder)).not.toContain('zanzibar');
  });

  test.skipIf(!hasTerminal)('a yes in a terminal serves one rerun of the same request', async () => {
    const { folder, run, start } = await project();
    const { code } = (await run(DROP)).objection;
    expect(tiergate(folder, ['confirm', '--list']).stdout).toMatch(new RegExp(`${code}.*${DROP}`));
    expect(tiergate(folder, ['confirm', code], { input: 'confirm\n' }).status).toBe(3);
    await inTerminal(folder, ['confirm', code], ['confirm']);
    expect((await (await start('second'))(DROP)).objection).toBeUndefined();
    expect((await (await start('third'))(DROP)).objection.answer).toBe('deny');
  });
});
