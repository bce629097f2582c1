import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, emptyEnv, scratch, tiergate } from '../support/cli.js';

function helpPages(cwd, words = []) {
  const { status, stdout } = tiergate(cwd, [...words, '--help']);
  const listed = /^Commands:\n([\s\S]*?)\n\n/m.exec(stdout)?.[1] ?? '';
  const below = [...listed.matchAll(/^ {2}(?!help)([a-z-]+)/gm)].flatMap(([, name]) =>
    helpPages(cwd, [...words, name]),
  );
  return [{ command: ['tiergate', ...words].join(' '), status, stdout }, ...below];
}

test('every --help has an example of its own command', () => {
  const pages = helpPages(scratch());
  expect(pages.length).toBeGreaterThan(20);
  const lacking = pages.filter(({ command, status, stdout }) => status !== 0 || !stdout.includes(`$ ${command}`));
  expect(lacking.map(({ command }) => command)).toEqual([]);
});

test('a mistyped command or option exits 2 with the nearest name', () => {
  const cwd = scratch();
  expect(tiergate(cwd, ['grad', 'x'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean grade?'),
  });
  expect(tiergate(cwd, ['compose', '--chek'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--check') });
});

function inShell(script, cwd) {
  const env = emptyEnv(cwd, { NODE: process.execPath, CLI });
  return spawnSync('bash', ['-o', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8' });
}

test('a reader that stops early, or a closed stream, is no failure', () => {
  const cwd = scratch({ 'tasks.jsonl': '{"text":"deploy"}\n'.repeat(20_000) });
  for (const script of [
    'grade --jsonl tasks.jsonl | head -1',
    'compose --json | true',
    'grade x >&-',
    'compose 2>&1 | true',
  ]) {
    expect(inShell(`"$NODE" "$CLI" ${script}`, cwd), script).toMatchObject({
      status: 0,
      stderr: expect.not.stringMatching(/Error/),
    });
  }
});

test('a result that cannot be written is a failure', () => {
  expect(inShell('"$NODE" "$CLI" grade x > /dev/full', scratch())).toMatchObject({ status: 2 });
});

test('a terminal gets colour unless NO_COLOR is set', () => {
  const cwd = scratch();
  const inTerminal = (variables) =>
    inShell(`TERM=xterm ${variables} script -qec '"$NODE" "$CLI" compose' /dev/null`, cwd).stdout;
  expect(inTerminal('')).toContain('\u001B[');
  expect(inTerminal('NO_COLOR=1')).toMatch(/^T0 +no review/);
  expect(inTerminal('NO_COLOR=1')).not.toContain('\u001B[');
});

test('every command refuses a task that was typed in another encoding', () => {
  const cwd = scratch();
  for (const command of ['grade', 'plan', 'confirm', 'run --check true --agent pi']) {
    const migrateInGbk = String.raw`$'\xc7\xa8\xd2\xc6'`;
    expect(inShell(`"$NODE" "$CLI" ${command} ${migrateInGbk}`, cwd), command).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^argument \d is not UTF-8 text/m),
    });
  }
});
