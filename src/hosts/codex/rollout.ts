import { closeSync, openSync, readSync, statSync } from 'node:fs';

// Two facts that a hook needs are not in its event, but at the ends of the session's transcript, which may be very long.

const END_BYTES = 512 * 1024;

function readEnd(file: string | null | undefined, end: 'head' | 'tail'): string {
  const stats = file ? statSync(file, { throwIfNoEntry: false }) : undefined;
  if (!file || !stats?.isFile()) return '';
  const bytes = Buffer.alloc(Math.min(stats.size, END_BYTES));
  const handle = openSync(file, 'r');
  try {
    readSync(handle, bytes, 0, bytes.length, end === 'head' ? 0 : stats.size - bytes.length);
    return bytes.toString();
  } finally {
    closeSync(handle);
  }
}

/** Whether a person began the present turn. One that `codex exec` began has another trigger. */
export function turnWasTyped(transcript: string | null | undefined): boolean {
  const start = readEnd(transcript, 'tail')
    .split('\n')
    .findLast((row) => row.includes('"payload":{"type":"task_started"'));
  return start?.includes('"turn_trigger":"user"') ?? false;
}

/** The session from which this one was forked, if it was. */
export function forkedFrom(transcript: string | null | undefined): string | undefined {
  return /^.*?"forked_from_id":"([^"]+)"/.exec(readEnd(transcript, 'head'))?.[1];
}
