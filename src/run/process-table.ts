import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const LINUX = process.platform === 'linux';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Clock ticks since boot, on Linux; elsewhere 0. */
  started: number;
}

/** Empty if the process has gone, or is another user's. */
function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** A process that has ended is left out, even if nothing has reaped it, as in a container with no init. */
function linuxEntry(pid: number): ProcessEntry | undefined {
  const stat = readProc(pid, 'stat');
  // The program's name comes first, in brackets, and may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && fields[0] !== 'Z' ? { pid, parent: Number(fields[1]), started: Number(fields[19]) } : undefined;
}

export function listProcesses(): ProcessEntry[] {
  if (LINUX) return readdirSync('/proc').flatMap((name) => (Number(name) && linuxEntry(Number(name))) || []);
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  return [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started: 0,
  }));
}

/** When the process started, if it is running. That tells it from a later one with the same pid. */
export function startOf(pid: number): number | undefined {
  if (LINUX) return linuxEntry(pid)?.started;
  try {
    process.kill(pid, 0);
    return 0;
  } catch {
    return undefined;
  }
}

/** Whether the process was started with this variable set. Only Linux says. */
export function hasVariable(pid: number, name: string): boolean {
  return LINUX && readProc(pid, 'environ').includes(`${name}=`);
}
