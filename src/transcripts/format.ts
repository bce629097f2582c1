import { join } from 'node:path';
import { isObject, type Json } from '../json-fields.js';
import { listFolder } from '../storage/folder.js';
import type { Recorder } from './recorder.js';

/** How much of a row's start tells what kind it is. */
const START_BYTES = 400;
const CLOSING_BRACE = 0x7d;
const RETURN = 0x0d;

/** Notes what one row holds. Returns false for a row of an unknown type. */
export type RowReader = (row: Json) => boolean;

/** How one host keeps its sessions. */
export interface TranscriptFormat {
  /** Where it keeps the transcripts of all projects, from its own home folder. */
  folder?: string;
  /** How a user can get at them, if they are in no folder. */
  advice?: string;
  /** Whether a row near the start of a file shows that the file is this host's. */
  recognizes(row: Json): boolean;
  /** Matches the start of a row that holds nothing of use. Tool output is most of a transcript, so it is not parsed. */
  ignores?: RegExp;
  /** The files in which the subagents of a session may be recorded, given the session's own. */
  memberFiles?(file: string): string[];
  reader(recorder: Recorder): RowReader;
}

export type TranscriptFormats = Record<string, TranscriptFormat>;

/** The files of rows below a folder, which need not exist. */
export function transcriptsUnder(folder: string): string[] {
  return listFolder(folder, '.', { followLinks: false })
    .filter((path) => /\.jsonl(?:\.zstd)?$/.test(path))
    .map((path) => join(folder, path))
    .sort();
}

/** A line that is torn is never ignored, so that it is counted as skipped. */
export function isIgnored({ ignores }: Pick<TranscriptFormat, 'ignores'>, line: Buffer): boolean {
  const last = line[line.length - 1] === RETURN ? line[line.length - 2] : line[line.length - 1];
  return last === CLOSING_BRACE && ignores !== undefined && ignores.test(line.toString('latin1', 0, START_BYTES));
}

/** A row of a shape that the reader does not foresee, as a newer host may write, is lost alone. */
export function rowReaderOf(format: TranscriptFormat, recorder: Recorder): RowReader {
  const read = format.reader(recorder);
  return (row) => {
    try {
      return isObject(row) && read(row);
    } catch {
      return false;
    }
  };
}
