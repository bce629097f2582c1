import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasVariable, listProcesses, startOf } from './process-table.js';

const WINDOWS = process.platform === 'win32';
export const GRACE_MS = 2000;

/** Each command leads a process group of its own, where the system has them. */
export const OWN_GROUP = !WINDOWS;

/** A command and all that it starts. */
export interface ProcessTree {
  pid: number;
  /** A variable that only this tree has. A daemon leaves its group and loses its parent, but keeps this. */
  mark: string;
  /** No process that started before this can belong to the tree, so none is looked at. */
  since: number;
}

export function newMark(): string {
  return `TIERGATE_PROCESS_${randomBytes(8).toString('hex')}`;
}

export function treeOf(pid: number, mark: string): ProcessTree {
  return { pid, mark, since: startOf(pid) ?? startOf(process.pid) ?? 0 };
}

/** The tree's processes as they are now and, as negative numbers, the groups that they may lead. */
export function membersOf({ pid: leader, mark, since }: ProcessTree): number[] {
  if (WINDOWS) return startOf(leader) === undefined ? [] : [leader];
  const younger = listProcesses().filter(({ started }) => started >= since);
  const members = new Set(younger.map(({ pid }) => pid).filter((pid) => pid === leader || hasVariable(pid, mark)));
  for (const member of members) for (const { pid, parent } of younger) if (parent === member) members.add(pid);
  return [-leader, ...[...members].flatMap((member) => (member === leader ? [] : [-member, member]))];
}

export function signalAll(targets: readonly number[], signal: NodeJS.Signals): void {
  for (const target of targets) {
    try {
      if (WINDOWS) spawnSync('taskkill', ['/pid', String(target), '/t', '/f']);
      else process.kill(target, signal);
    } catch {
      // It has already ended, or it leads no group.
    }
  }
}

/** What the watcher does, in a process of its own, once the run has died. */
export async function endTree(tree: ProcessTree): Promise<void> {
  const members = membersOf(tree);
  signalAll(members, 'SIGTERM');
  await sleep(GRACE_MS);
  signalAll([...members, ...membersOf(tree)], 'SIGKILL');
}

/**
 * Ends the tree if this process dies first, even by `kill -9`, so that no agent goes on spending unseen. The watcher
 * is a shell that waits on a pipe which only this process holds. Returns the function that dismisses it.
 */
export function watchOver(tree: ProcessTree): () => void {
  if (WINDOWS) return () => {};
  const ender = [process.execPath, String(process.argv[1]), 'run', '--end-tree', JSON.stringify(tree)];
  const watcher = spawn('/bin/sh', ['-c', 'read -r _ || exec "$@"', 'tiergate-watcher', ...ender], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.stdin.on('error', () => {});
  return () => watcher.stdin.end('\n');
}
