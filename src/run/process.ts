import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../problems.js';
import { fileError, MEBIBYTE } from '../storage/text.js';
import { GRACE_MS, membersOf, newMark, OWN_GROUP, signalAll, treeOf, watchOver } from './process-tree.js';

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
  /** How long a process that is to be stopped may first take to end by itself. */
  lastWordsMs?: number;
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

function cannotStart(program: string, error: unknown): InputError {
  const isTooLong = (error as NodeJS.ErrnoException).code === 'E2BIG';
  return new InputError({
    cause: `cannot start ${isTooLong ? `${program}: an argument is too long` : fileError(program, error).message}`,
    remedy: isTooLong ? 'Leave {prompt} out of the command, and the prompt goes to stdin.' : undefined,
  });
}

function start({ command, cwd, env }: Launch, mark: string): ChildProcessWithoutNullStreams {
  // No argument can hold a NUL.
  const [program = '', ...args] = [command].flat().map((word) => word.replaceAll('\0', ''));
  try {
    return spawn(program, args, {
      cwd,
      env: { ...process.env, PWD: cwd, ...env, [mark]: '1' },
      shell: typeof command === 'string',
      detached: OWN_GROUP,
    });
  } catch (error) {
    throw cannotStart(program, error);
  }
}

/** Runs a command to its end, and leaves none of its processes behind. */
export async function runProcess(launch: Launch): Promise<Ending> {
  const { timeoutSeconds, input = '', onLine, lastWordsMs = 0 } = launch;
  const mark = newMark();
  const child = start(launch, mark);
  if (child.pid === undefined) throw cannotStart(child.spawnfile, (await once(child, 'error'))[0]);
  const tree = treeOf(child.pid, mark);
  const dismissWatcher = watchOver(tree);
  const ending: Ending = { code: null, output: '', stderr: '' };
  let doomed: number[] = [];
  const killAll = (): void => signalAll([...doomed, ...membersOf(tree)], 'SIGKILL');
  const timers = new Set<NodeJS.Timeout>();
  const after = (ms: number, action: () => void): void => void timers.add(setTimeout(action, ms));
  const end = (reason: Ending['endedBy']): void => {
    if (ending.endedBy || child.exitCode !== null || child.signalCode !== null) return;
    ending.endedBy = reason;
    doomed = membersOf(tree);
    signalAll(doomed, 'SIGTERM');
    after(GRACE_MS, killAll);
  };
  after(timeoutSeconds * 1000, () => end('timeout'));
  const keep =
    (field: 'output' | 'stderr') =>
    (chunk: string): void => {
      ending[field] = (ending[field] + chunk).slice(-KEPT_CHARACTERS);
    };
  child.stdout.setEncoding('utf8').on('data', keep('output'));
  child.stderr.setEncoding('utf8').on('data', keep('output')).on('data', keep('stderr'));
  if (onLine) readLines(child.stdout, (line) => onLine(line) === 'stop' && after(lastWordsMs, () => end('stop')));
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(input);
  child.once('exit', () => {
    killAll();
    // A daemon that got away may hold the pipes open for ever.
    for (const stream of [child.stdout, child.stderr]) after(GRACE_MS, () => stream.destroy());
  });
  const [code] = await once(child, 'close');
  for (const timer of timers) clearTimeout(timer);
  dismissWatcher();
  return { code, endedBy: ending.endedBy, output: plain(ending.output), stderr: plain(ending.stderr) };
}
