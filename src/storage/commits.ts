import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { InputError } from '../problems.js';
import { DIFF_OPTIONS } from './changes.js';
import { resolveCommit } from './git.js';

export interface Commit {
  id: string;
  message: string;
  diff: string;
}

/** The text between each two marks of a stream, and after the last. */
async function* splitAt(mark: string, chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let [piece, tail] = ['', ''];
  for await (const chunk of chunks) {
    const parts = (tail + chunk).split(mark);
    const last = parts.pop() ?? '';
    for (const part of parts) {
      yield piece + part;
      piece = '';
    }
    // The end of a chunk may be the start of a mark.
    piece += last.slice(0, -mark.length);
    tail = last.slice(-mark.length);
  }
  yield piece + tail;
}

/** The commits of a range, newest first. A merge stands for all that it brought in, as one change. */
export async function* readCommits(cwd: string, range: string, since?: number): AsyncGenerator<Commit> {
  for (const name of range.split(/\.{2,3}/)) resolveCommit(cwd, name || 'HEAD');
  // A file may hold any text, so the mark between commits is one that nobody can know beforehand.
  const mark = randomUUID();
  const args = [
    ...['log', '--patch', '--root', '--first-parent', '--diff-merges=first-parent', ...DIFF_OPTIONS],
    ...['--no-show-signature', '--encoding=UTF-8', `--format=${mark}%H%n%B%x00`],
    ...(since ? [`--since=${new Date(since).toISOString()}`] : []),
    ...['--end-of-options', range, '--'],
  ];
  const child = spawn('git', args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = Promise.all([text(child.stderr), once(child, 'close')]);
  for await (const entry of splitAt(mark, child.stdout.setEncoding('utf8'))) {
    const [idEnd, messageEnd] = [entry.indexOf('\n'), entry.indexOf('\0')];
    if (messageEnd < 0) continue;
    yield {
      id: entry.slice(0, idEnd),
      message: entry.slice(idEnd, messageEnd).trim(),
      diff: entry.slice(messageEnd + 1),
    };
  }
  const [complaint, [status]] = await ended;
  if (status !== 0) throw new InputError({ cause: `git log failed: ${complaint.trim()}` });
}
