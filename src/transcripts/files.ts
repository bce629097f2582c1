import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import glob from 'fast-glob';
import type { Json } from '../json-fields.js';
import { InputError } from '../problems.js';
import { type OnDamage, reportDamage } from '../storage/damage.js';
import { type RowReader, rowReaderOf, type TranscriptFormat, type TranscriptFormats } from './format.js';
import { isNeutralSession } from './neutral.js';
import { type Header, Recorder } from './recorder.js';
import { readRows } from './rows.js';

/** A file of some other kind is not read to its end. */
const MOST_ROWS_BEFORE_HEADER = 200;
const TRANSCRIPT_NAMES = '**/*.{jsonl,json,jsonl.zst,jsonl.zstd}';

export interface HostFile extends Header {
  path: string;
  host: string;
  format: TranscriptFormat;
}

/** A file in the neutral format, which holds many sessions. */
export interface NeutralFile {
  path: string;
  host?: undefined;
}

export type TranscriptFile = HostFile | NeutralFile;
export type SessionFiles = NeutralFile | (HostFile & { members: HostFile[] });

function candidatesIn(folder: string): string[] {
  const options = { cwd: folder, absolute: true, dot: true, followSymbolicLinks: false, suppressErrors: true };
  return glob
    .sync(TRANSCRIPT_NAMES, {
      ...options,
      caseSensitiveMatch: false,
      ignore: ['**/node_modules', '**/.git', '**/state/local/**'],
    })
    .sort();
}

/** Tells transcripts apart by their content, and finds which belong to one session. */
export class TranscriptFinder {
  private readonly known = new Map<string, TranscriptFile | undefined>();

  constructor(
    private readonly formats: TranscriptFormats,
    private readonly onDamage: OnDamage,
  ) {}

  private formatOf(row: Json): Pick<HostFile, 'host' | 'format'> | undefined {
    return Object.entries(this.formats)
      .map(([host, format]) => ({ host, format }))
      .find(({ format }) => format.recognizes(row));
  }

  private async readStart(path: string, named: boolean): Promise<TranscriptFile | undefined> {
    const recorder = new Recorder();
    let found: Pick<HostFile, 'host' | 'format'> | undefined;
    let read: RowReader | undefined;
    let isNeutral = false;
    const rows = { json: 0, other: 0 };
    await readRows(path, {
      onRow: (row) => {
        rows[row ? 'json' : 'other']++;
        found ??= row && this.formatOf(row);
        read ??= found && rowReaderOf(found.format, recorder);
        read?.(row);
        isNeutral = !found && row !== undefined && isNeutralSession(row);
        return isNeutral || recorder.header !== undefined || rows.json + rows.other > MOST_ROWS_BEFORE_HEADER;
      },
    });
    const mayBeOtherJson = !named && /\.json$/i.test(path);
    if (rows.other > 0 && rows.json === 0 && !mayBeOtherJson)
      throw new InputError({
        file: path,
        cause: 'no line of it is a JSON object in UTF-8',
        remedy: 'A transcript has one object to a line.',
      });
    // A session whose header is lost can still be replayed.
    const header = recorder.header ?? { id: basename(path), project: '' };
    return isNeutral ? { path } : found && { ...header, ...found, path };
  }

  /** `named` files were asked for one by one. A folder may hold any other JSON beside transcripts. */
  private async identify(path: string, named = false): Promise<TranscriptFile | undefined> {
    if (this.known.has(path)) return this.known.get(path);
    this.known.set(path, undefined);
    try {
      const file = await this.readStart(path, named);
      if (!file && named) throw new InputError({ file: path, cause: 'not a transcript of a known host' });
      this.known.set(path, file);
    } catch (error) {
      reportDamage(path, error, this.onDamage);
    }
    return this.known.get(path);
  }

  private async identifyAll(paths: readonly string[]): Promise<TranscriptFile[]> {
    const files: TranscriptFile[] = [];
    for (const path of paths) {
      const file = await this.identify(path);
      if (file) files.push(file);
    }
    return files;
  }

  /** The transcripts under a folder, less those that have not changed since `since`. */
  inFolder(folder: string, since = 0): Promise<TranscriptFile[]> {
    const isRecent = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -1) >= since;
    return this.identifyAll(candidatesIn(folder).filter(isRecent));
  }

  /** A file, and the files of the subagents that it started. */
  async withMembers(given: string): Promise<TranscriptFile[]> {
    const path = resolve(given);
    const file = await this.identify(path, true);
    if (!file?.host) return file ? [file] : [];
    const near = await this.identifyAll(file.format.memberFiles?.(path) ?? []);
    const session = groupSessions([file, ...near]).find((each) => each.path === path);
    return [file, ...(session?.host ? session.members : [])];
  }
}

/** Gives each subagent's file to its lead, in the order of the files. One whose lead is missing stands alone. */
export function groupSessions(given: readonly TranscriptFile[]): SessionFiles[] {
  const files = [...new Map(given.map((file) => [file.path, file])).values()];
  const sessions = files.map((file): SessionFiles => (file.host === undefined ? file : { ...file, members: [] }));
  const hosted = sessions.filter((session) => session.host !== undefined);
  const byId = new Map(hosted.toReversed().map((file) => [`${file.host} ${file.id}`, file]));
  const members = new Set<SessionFiles>();
  for (const file of hosted) {
    const chain = new Set([file]);
    for (const { host, parent } of chain) chain.add(byId.get(`${host} ${parent}`) ?? file);
    const lead = [...chain].at(-1);
    if (!lead || lead === file) continue;
    lead.members.push(file);
    members.add(file);
  }
  return sessions.filter((session) => !members.has(session));
}
