import { existsSync, readFileSync, readlinkSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fingerprint } from '../../recovery/hash.js';
import { statOf } from '../../storage/paths.js';

export const ABSENT = 'absent';
const LARGEST_COPY = 512 * 1024;
/** Of these only a fingerprint is kept. */
const SECRET =
  /(?:^|[\\/])(?:\.env[^\\/]*|\.(?:npmrc|netrc|pypirc)|[^\\/]*(?:secret|credential)[^\\/]*|id_\w+)$|\.(?:pem|key|p12|tfvars|env)$/i;

/** One state of a file. Equal contents have equal ids. There are no `bytes` for a folder or a large file. */
export interface Version {
  id: string;
  bytes?: Buffer;
}

/** When a file was last written, moved or deleted. For one that is missing, its nearest folder tells. */
export function touchedAt(file: string): number {
  return statOf(file)?.ctimeMs ?? (dirname(file) === file ? 0 : touchedAt(dirname(file)));
}

/** Changes whenever the file may have, at the cost of one system call. */
export function stampOf(file: string): string {
  const entry = statOf(file);
  return entry ? `${entry.ctimeMs} ${entry.size}` : ABSENT;
}

export function versionOf(bytes: Buffer | undefined): Version {
  if (!bytes) return { id: ABSENT };
  // Git may keep other line ends than the disk has.
  const id = fingerprint(bytes.toString('latin1').replaceAll('\r\n', '\n'));
  return bytes.length > LARGEST_COPY ? { id } : { id, bytes };
}

export function versionOnDisk(file: string): Version {
  const entry = statOf(file);
  if (!entry) return { id: ABSENT };
  if (entry.isSymbolicLink()) return versionOf(readlinkSync(file, 'buffer'));
  try {
    if (entry.isFile() && entry.size <= LARGEST_COPY) return versionOf(readFileSync(file));
  } catch {
    // A file that may not be read is known by its time, as a large one is.
  }
  return { id: entry.isDirectory() ? 'folder' : `${entry.size}-${entry.mtimeMs}` };
}

/** Earlier versions of the files that a task changes, so that its work can be told from what was there before. */
export class Copies {
  constructor(
    private readonly folder: string,
    private readonly makeFolder: () => void,
  ) {}

  keep(file: string, { id, bytes }: Version): string {
    const copy = join(this.folder, id);
    if (!bytes || SECRET.test(file) || existsSync(copy)) return id;
    try {
      this.makeFolder();
      writeFileSync(`${copy}.${process.pid}`, bytes, { mode: 0o600 });
      renameSync(`${copy}.${process.pid}`, copy);
    } catch {
      // With no copy, the change counts as not seen, which is never the lighter reading.
    }
    return id;
  }

  read(id: string): Version {
    const copy = join(this.folder, id);
    return existsSync(copy) ? { id, bytes: readFileSync(copy) } : { id };
  }
}
