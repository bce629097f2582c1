import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../problems.js';
import type { TranscriptCall } from '../routing/spend.js';
import { type OnDamage, reportDamage } from '../storage/damage.js';
import { assembleTurns } from './assemble.js';
import { groupSessions, type HostFile, type SessionFiles, type TranscriptFinder } from './files.js';
import { rowReaderOf } from './format.js';
import { neutralSession } from './neutral.js';
import { Recorder } from './recorder.js';
import type { RecordedSession } from './recording.js';
import { readRows } from './rows.js';

export interface ReadQuery {
  onSession(session: RecordedSession): void;
  /** A row was torn, too long or of an unknown type. */
  onSkippedRow?(): void;
  onDamage: OnDamage;
}

async function record({ path, format }: HostFile, { onSkippedRow, onDamage }: ReadQuery): Promise<Recorder> {
  const recorder = new Recorder();
  const read = rowReaderOf(format, recorder);
  const onRow = (row: unknown): void => {
    if (!read(row)) onSkippedRow?.();
  };
  await readRows(path, { ignores: format.ignores, onRow }).catch((error) => reportDamage(path, error, onDamage));
  return recorder;
}

async function readNeutral(file: string, { onSession, onSkippedRow, onDamage }: ReadQuery): Promise<void> {
  const onRow = (row: unknown, line: number): void => {
    let session: RecordedSession;
    try {
      if (!row) throw new InputError({ file, line, cause: 'not a JSON object in UTF-8' });
      session = neutralSession(row, { file, line }, `${basename(file)}:${line}`, onSkippedRow);
    } catch (error) {
      onSkippedRow?.();
      reportDamage(file, error, onDamage);
      return;
    }
    onSession(session);
  };
  await readRows(file, { onRow }).catch((error) => reportDamage(file, error, onDamage));
}

/** Reads the session in these files, or each session of a neutral file. Damage loses only the part that it is in. */
export async function readSessions(files: SessionFiles, query: ReadQuery): Promise<void> {
  if (files.host === undefined) return readNeutral(files.path, query);
  const lead = await record(files, query);
  const members: Recorder[] = [];
  for (const member of files.members) members.push(await record(member, query));
  const { id, host, project } = files;
  query.onSession({ id, host, project, turns: assembleTurns(lead, members) });
}

/** The model calls of the session in a file, with those of its subagents. Hosts delete old transcripts. */
export async function readModelCalls(
  finder: TranscriptFinder,
  path: string,
  onDamage: OnDamage,
): Promise<TranscriptCall[]> {
  let calls: TranscriptCall[] = [];
  const onSession = ({ turns }: RecordedSession): void => {
    calls = turns.flatMap(({ modelCalls }) => modelCalls);
  };
  const [files] = existsSync(path) ? groupSessions(await finder.withMembers(path)) : [];
  if (files) await readSessions(files, { onSession, onDamage });
  return calls;
}
