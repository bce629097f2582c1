import type { Json } from '../json-fields.js';
import type { Recorder } from './recorder.js';

/** Notes what one row holds. Returns false for a row of an unknown type. */
export type RowReader = (row: Json) => boolean;

/** How one host keeps its sessions. */
export interface TranscriptFormat {
  /** The folder under which it keeps the transcripts of all projects, or else how a user can get at them. */
  location(): { folder: string } | { advice: string };
  /** Whether a row near the start of a file shows that the file is this host's. */
  recognizes(row: Json): boolean;
  /** Matches the start of a row that holds nothing of use. Tool output is most of a transcript, so it is not parsed. */
  ignores?: RegExp;
  /** A glob, from the folder of a session's file, for the files in which its subagents may be recorded. */
  memberFiles?(name: string): string;
  reader(recorder: Recorder): RowReader;
}

export type TranscriptFormats = Record<string, TranscriptFormat>;
