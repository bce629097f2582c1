import { spawn, spawnSync } from 'node:child_process';

const WINDOWS = process.platform === 'win32';
export const GRACE_MS = 2000;

/** Each command leads a process group of its own, where the system has them. */
export const OWN_GROUP = !WINDOWS;

/** The process group that `pid` leads, and its descendants, some of which may have left that group. */
export function treeOf(pid: number): number[] {
  if (WINDOWS) return [pid];
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const pairs = [...listing.matchAll(/(\d+) +(\d+)/g)].map(
    ([, child, parent]) => [Number(child), Number(parent)] as const,
  );
  const tree = new Set([pid]);
  for (const member of tree) for (const [child, parent] of pairs) if (parent === member) tree.add(child);
  return [...tree].flatMap((member) => [-member, member]);
}

/** A negative number names a process group. */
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

/**
 * Ends the group of `pid` if this process dies first, even by `kill -9`, so that no agent goes on spending unseen.
 * The watcher waits on a pipe that only this process holds. Returns the function that dismisses it.
 */
export function watchOver(pid: number): () => void {
  if (WINDOWS) return () => {};
  const script = `read -r _ || { kill -s TERM -- "-$0" && sleep ${GRACE_MS / 1000} && kill -s KILL -- "-$0"; }`;
  const watcher = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.stdin.on('error', () => {});
  return () => watcher.stdin.end('\n');
}
