import { appendFileSync, closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { tryParseJson } from '../json.js';
import { removeLink } from './links.js';

// A value that many processes update, with no lock for a killed one to leave behind. Each update is a line appended
// to one file, and names the offset at which it expects to land. A line that landed elsewhere lost a race, and one
// that is cut short was never finished: readers skip both.

const FIRST_WINDOW_BYTES = 32 * 1024;
const NEWLINE = 0x0a;

interface Line<Value> {
  v: number;
  offset: number;
  /** Tells two racing writers of the same value apart. */
  writer: number;
  value: Value;
}

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

export function readRange(file: string, start: number, end: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(Math.max(Math.min(end, fstatSync(descriptor).size) - start, 0));
    readSync(descriptor, bytes, { position: start });
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

function latest<Value>(file: string, version: number, size: number, window = FIRST_WINDOW_BYTES): Value | undefined {
  if (size === 0) return undefined;
  const start = Math.max(size - window, 0);
  let rest = readRange(file, start, size);
  for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
    const line = tryParseJson<Line<Value>>(rest.subarray(at).toString());
    if (line?.offset === start + at && line.v === version) return line.value;
    rest = rest.subarray(0, at);
  }
  return start > 0 ? latest(file, version, size, window * 4) : undefined;
}

export function readJournal<Value>(file: string, version: number): Value | undefined {
  return latest(file, version, sizeOf(file));
}

/** `update` runs again if another process got in first, so it must have no effects. No `value` means no change. */
export function updateJournal<Value, Result>(
  file: string,
  version: number,
  update: (current: Value | undefined) => { value?: Value; result: Result },
): Result {
  removeLink(file);
  for (;;) {
    const offset = sizeOf(file);
    const current = latest<Value>(file, version, offset);
    const { value, result } = update(current);
    if (value === undefined || JSON.stringify(value) === JSON.stringify(current)) return result;
    const line: Line<Value> = { v: version, offset, writer: Math.random(), value };
    const bytes = Buffer.from(`\n${JSON.stringify(line)}`);
    if (sizeOf(file) !== offset) continue;
    appendFileSync(file, bytes, { mode: 0o600 });
    if (readRange(file, offset, offset + bytes.length).equals(bytes)) return result;
  }
}
