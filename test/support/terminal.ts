import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, emptyEnv } from './cli.js';

/** util-linux's program that gives a command a real terminal. */
const SCRIPT = 'script';

export const hasTerminal =
  spawnSync(SCRIPT, ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux') ?? false;

/** Runs the built command in a terminal, and types the next line at each question. */
export function inTerminal(cwd, args, lines) {
  const command = [process.execPath, CLI, ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn(SCRIPT, ['-qec', command, '/dev/null'], {
    cwd,
    env: emptyEnv(join(cwd, '.home'), { TERM: 'dumb' }),
  });
  let output = '';
  let answered = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    const asked = output.match(/open\): |record: /g)?.length ?? 0;
    if (asked > answered) child.stdin.write(`${lines[answered++] ?? ''}\n`);
  });
  return new Promise((resolve) => child.on('close', (status) => resolve({ status, output })));
}
