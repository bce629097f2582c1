import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { confirmTask } from '../../src/guard/session/confirm-task.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { CLI, commitAll, emptyEnv, REPO, scratch } from '../support/cli.js';

export const STAND_IN = `"${process.execPath}" "${join(REPO, 'test/run/stand-in.mjs')}"`;
export const CHECK = 'grep -q right answer.txt || { echo "AssertionError: got $(cat answer.txt)"; exit 1; }';
export const SETTINGS = '.tiergate/orchestration/recovery.yaml';
export const RIGHT = { write: { 'answer.txt': 'right' } };
export const WRONG = { write: { 'answer.txt': 'wrong' } };
export const SMALL = 'fix the typo in answer.txt';

export function readLines(file) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** A scratch repository and home, in which the built command runs with an emptied environment. */
export function project(script = {}, files = {}, env = {}) {
  const folder = join(
    scratch(
      Object.fromEntries(
        Object.entries({ 'answer.txt': 'start', ...files }).map(([name, text]) => [`my 项目/${name}`, text]),
      ),
    ),
    'my 项目',
  );
  const home = scratch();
  commitAll(folder);
  const setScript = (next) => writeFileSync(join(home, 'script.json'), JSON.stringify(next));
  setScript(script);

  const start = (...args) => {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: emptyEnv(home, { TMPDIR: home, ...env }),
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (chunk) => {
        output[name] += chunk;
      });
    }
    const done = once(child, 'close').then(([status]) => {
      const json = output.stdout.startsWith('{') ? JSON.parse(output.stdout) : undefined;
      return { status, ...output, json, task: json?.tasks?.[0] };
    });
    return { child, done };
  };
  const cli = (...args) => start(...args).done;
  const calls = () => readLines(join(home, 'calls.jsonl'));
  return {
    ...{ folder, home, env, setScript, start, cli, calls },
    run: (...args) => cli('run', '--check', CHECK, '--agent', STAND_IN, '--json', ...args),
    steps: () => calls().map(({ step, gear }) => `${step}:${gear}`),
    read: (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : undefined),
  };
}

/** A process that has ended but that nobody has reaped is not alive. */
export function isAlive(pid) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

/** Two models, at $1 and $10 for a million input tokens. */
export function modelsFile(fast, slow) {
  return JSON.stringify({
    providers: { mock: { wire: 'openai-chat', baseUrl: 'http://127.0.0.1:9/v1' } },
    gears: { fast: [{ provider: 'mock', model: fast }], slow: [{ provider: 'mock', model: slow }] },
    prices: { [fast]: { input: 1, output: 4, cacheRead: 0.5 }, [slow]: { input: 10, output: 40 } },
  });
}

/** What a person does at a terminal. */
export function answer(folder, text, choice) {
  const dialog = { select: async () => choice, input: async () => 'it is only a sample' };
  return confirmTask(findWorkspace({ cwd: folder }), text, { dialog, onlyPlanning: true });
}
