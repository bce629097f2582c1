import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, scratch, tiergate, writeFiles } from '../support/cli.js';
import { project, set } from '../support/policy.js';
import { claudeCode, code, codex, jsonl, pi } from './transcripts.js';

const idsOf = ({ json }) => json.sessions.map(({ id }) => id);

test("finds this project's sessions where each host keeps them, and writes nothing", () => {
  const folder = scratch();
  const [x, p] = [codex('x1', join(folder, 'src')), pi('p1', folder)];
  writeFiles(folder, {
    '.home/.claude/projects/one/c1.jsonl': jsonl(claudeCode('c1', folder).user(1, 'a')),
    '.home/.claude/projects/two/c2.jsonl': jsonl(claudeCode('c2', `${folder}-other`).user(2, 'b')),
    'elsewhere/sessions/2026/09/01/rollout-1.jsonl': jsonl(x.header, x.user(3, 'c')),
    '.home/.pi/agent/sessions/one/s.jsonl': jsonl(p.header, p.user(4, 'd')),
  });
  const before = readdirSync(folder, { recursive: true });
  const run = tiergate(folder, ['replay', '--json'], { env: { CODEX_HOME: join(folder, 'elsewhere') } });
  expect(idsOf(run)).toEqual(['c1', 'x1', 'p1']);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test('with no transcripts it says where it looked, and a bad path is an error', () => {
  const folder = scratch({ 'notes.jsonl': '{"a":1}\n' });
  expect(tiergate(folder, ['replay'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\.claude\/projects.*--git/s),
  });
  expect(tiergate(folder, ['replay', '.', '--since', '2026-01-02T12:00']).stdout).toMatch(
    /since 2026-01.* \.\n.*--git/s,
  );
  expect(tiergate(folder, ['replay', 'gone'])).toMatchObject({ status: 2, stderr: 'gone: no such file or folder\n' });
  expect(tiergate(folder, ['replay', 'notes.jsonl'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a transcript'),
  });
});

test('a torn export in a folder is named, and other JSON beside it is not', () => {
  const folder = scratch({ 'A.JSONL': jsonl(claudeCode().user(1, 'a')), 'b.json': '{\n "info": {', 'c.json': '[1]' });
  const run = tiergate(folder, ['replay', '.', '--json']);
  expect(idsOf(run)).toEqual(['c1']);
  expect(run.json.damaged).toMatchObject([{ file: expect.stringMatching(/b\.json$/) }]);
});

test('turns before --since, and those that a fork repeats, give context but do not count', () => {
  const [c, fork] = [claudeCode(), claudeCode('c2')];
  const first = (host) => [host.user(1, '[T3] Plan the change'), host.text(2, 'Shall I?', 10, 'm')];
  const folder = scratch({
    'a.jsonl': jsonl(first(c)),
    'b.jsonl': jsonl(
      first(fork),
      fork.user(7200, 'yes'),
      fork.tool(7201, 'Write', { file_path: 'a.ts', content: code(40) }),
    ),
  });
  const turnsOf = (...args) =>
    tiergate(folder, ['replay', '.', '--json', ...args]).json.sessions.map(({ turns }) => turns);
  expect(turnsOf()).toMatchObject([[{ number: 1 }], [{ number: 2, tier: 'T3' }]]);
  expect(turnsOf('--since', '2026-09-01T11:00')).toMatchObject([[{ number: 2, tier: 'T3' }]]);
});

test('no prompt, command, tool name or outside path is printed unless it is asked for', () => {
  const c = claudeCode();
  const commands = [
    'A="one hunter2 two" terraform destroy -var key=hunter2',
    'git push -f https://me:hunter2@example.com/r main',
  ];
  const folder = scratch({
    'a.jsonl': jsonl(
      c.user(1, 'Rotate the hunter2 key. Deploy to production, the password is hunter2'),
      commands.map((command, index) => c.tool(2 + index, 'Bash', { command })),
      c.tool(5, 'Write', { file_path: 'src/a.ts', content: `${code(40)}// hunter2` }),
      c.tool(6, 'mcp__hunter2__delete_database', { name: 'hunter2' }),
      c.text(7, 'I used hunter2'),
      c.user(8, 'Fix the label'),
      c.tool(9, 'Write', { file_path: '/etc/hunter2/app.py', content: code(40) }),
    ),
  });
  for (const args of [[], ['--json'], ['--explain', 'c1']]) {
    const { stdout, stderr } = tiergate(folder, ['replay', 'a.jsonl', ...args]);
    expect(stdout).toContain('terraform');
    expect(stdout + stderr).not.toContain('hunter2');
  }
  expect(tiergate(folder, ['replay', 'a.jsonl', '--explain', 'c1', '--show-text']).stdout).toContain(
    'password is hunter2',
  );
});

test('--git grades commits by their diffs, and a merge as one change', () => {
  const folder = scratch({ 'README.md': 'Helo\n' });
  commitAll(folder);
  const commit = (message, files) => {
    writeFiles(folder, files);
    git(folder, 'add', '-A');
    git(folder, 'commit', '-qm', message);
  };
  commit('Fix the production deploy guide', { 'README.md': 'Hello\n' });
  git(folder, 'checkout', '-qb', 'work');
  commit('One half', { 'src/a.ts': code(100) });
  commit('The other', { 'src/b.ts': code(100) });
  git(folder, 'checkout', '-q', 'main');
  git(folder, 'merge', '-q', '--no-ff', '-m', 'Tidy up', 'work');
  const ids = git(folder, 'rev-parse', 'HEAD', 'HEAD^').split('\n');
  expect(tiergate(folder, ['replay', '--git', 'HEAD~2..', '--json']).json.commits).toMatchObject([
    { id: ids[0], tier: 'T2' },
    { id: ids[1], tier: 'T1' },
  ]);
  for (const range of ['nowhere..HEAD', '--output=x'])
    expect(tiergate(folder, ['replay', `--git=${range}`]).status).toBe(2);
});

test('--base lists the turns that a policy edit changes', async () => {
  const { folder, run, edit } = project();
  const turns = ['Fix the typo', 'Frobnicate it'].map((prompt) => ({
    prompt,
    calls: [{ tool: 'write', path: 'src/a.ts', added: 30 }],
  }));
  writeFiles(folder, { 's.jsonl': jsonl({ id: 's', turns }) });
  commitAll(folder);
  edit('orchestration/vocabulary/team.yaml', set('T3', { acts: ['frobnicate'] }));
  expect((await run('replay', 's.jsonl', '--base', 'HEAD')).stdout).toMatch(
    /base policy\n {2}s turn 2 +T1 -> T3, 1 question, requirements[^\n]*\n$/,
  );
});

test('the line that is given for a noisy rule does quiet it', async () => {
  const { folder, run, edit } = project();
  const turn = (prompt, call) => ({ turns: [{ prompt, calls: [call] }] });
  const edits = turn('Refactor it', { tool: 'write', path: 'src/a.ts', added: 60 });
  const prunes = turn('Tidy up', { tool: 'command', command: 'terraform destroy' });
  writeFiles(folder, { 's.jsonl': jsonl(edits, edits, prunes, prunes) });
  const { noisyRules, totals } = (await run('replay', 's.jsonl', '--json')).json;
  expect(totals).toMatchObject({ questions: 2, gates: 2 });
  expect(noisyRules).toMatchObject([{ rule: 'refactor', count: 2, quiet: { quieted: 2 } }, { count: 2 }]);
  for (const [index, { quiet }] of noisyRules.entries()) edit(quiet.file.replace('team', `own${index}`), quiet.line);
  expect((await run('replay', 's.jsonl', '--json')).json.totals).toMatchObject({ questions: 0, gates: 0 });
});

test('with no transcripts, each place and its advice is given in full', () => {
  const folder = scratch();
  const { stdout, stderr } = tiergate(folder, ['replay']);
  expect(stdout + stderr).toContain(`${folder}/.home/.pi/agent/sessions`);
  expect(stdout + stderr).toContain('"opencode export ID > session.json", and name that file.');
});
