import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../problems.js';
import { fileError, MEBIBYTE } from '../storage/text.js';
import { GRACE_MS, OWN_GROUP, signalAll, treeOf, watchOver } from './process-tree.js';

const KEPT_CHARACTERS = 64 * 1024;
const LONGEST_LINE = 16 * MEBIBYTE;

export interface Launch {
  /** A program and its arguments, or a line for the shell. Only the user's own commands are ever such a line. */
  command: readonly string[] | string;
  cwd: string;
  timeoutSeconds: number;
  input?: string;
  env?: Record<string, string>;
  /** Sees each line of stdout, and may answer `stop` to end the process. */
  onLine?: (line: string) => 'stop' | undefined;
}

export interface Ending {
  code: number | null;
  endedBy?: 'timeout' | 'stop';
  /** The end of stdout and stderr together, and of stderr alone. */
  output: string;
  stderr: string;
}

function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll('\0', '').trim();
}

/** Unlike `readline`, it drops a line that never ends, so that a runaway process cannot fill the memory. */
function readLines(stream: Readable, onLine: (line: string) => void): void {
  let pending = '';
  stream.on('data', (chunk: string) => {
    const [first, ...others] = chunk.split('\n');
    const lines = [pending.length > LONGEST_LINE ? '' : pending + first, ...others];
    pending = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  });
  stream.on('end', () => pending && onLine(pending));
}

/** Runs a command to its end, and leaves none of its processes behind. */
export async function runProcess({ command, cwd, timeoutSeconds, input = '', env, onLine }: Launch): Promise<Ending> {
  const [program = '', ...args] = [command].flat();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, PWD: cwd, ...env },
    shell: typeof command === 'string',
    detached: OWN_GROUP,
  });
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, 'error');
    throw new InputError({ cause: `cannot start ${fileError(program, error).message}` });
  }
  const dismissWatcher = watchOver(pid);
  const ending: Ending = { code: null, output: '', stderr: '' };
  let doomed = OWN_GROUP ? [-pid] : [];
  const end = (reason: Ending['endedBy']): void => {
    if (ending.endedBy) return;
    ending.endedBy = reason;
    doomed = treeOf(pid);
    signalAll(doomed, 'SIGTERM');
    timers.push(setTimeout(() => signalAll(doomed, 'SIGKILL'), GRACE_MS));
  };
  const timers = [setTimeout(() => end('timeout'), timeoutSeconds * 1000)];
  const keep =
    (field: 'output' | 'stderr') =>
    (chunk: string): void => {
      ending[field] = (ending[field] + chunk).slice(-KEPT_CHARACTERS);
    };
  child.stdout.setEncoding('utf8').on('data', keep('output'));
  child.stderr.setEncoding('utf8').on('data', keep('output')).on('data', keep('stderr'));
  if (onLine) readLines(child.stdout, (line) => onLine(line) === 'stop' && end('stop'));
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(input);
  child.once('exit', () => {
    clearTimeout(timers[0]);
    signalAll(doomed, 'SIGKILL');
    // A daemon that it started may hold the pipes open for ever.
    timers.push(...[child.stdout, child.stderr].map((stream) => setTimeout(() => stream.destroy(), GRACE_MS)));
  });
  const [code] = await once(child, 'close');
  for (const timer of timers) clearTimeout(timer);
  dismissWatcher();
  return { code, endedBy: ending.endedBy, output: plain(ending.output), stderr: plain(ending.stderr) };
}
