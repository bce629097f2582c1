import { statSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf } from '../../hosts/home.js';
import { hostNamed } from '../../hosts/registry.js';
import { InputError } from '../../problems.js';
import type { OnDamage } from '../../storage/damage.js';
import { git } from '../../storage/git.js';
import { within } from '../../storage/paths.js';
import { fileError } from '../../storage/text.js';
import { groupSessions, type SessionFiles, type TranscriptFile, TranscriptFinder } from '../../transcripts/files.js';
import type { TranscriptFormats } from '../../transcripts/format.js';

interface SourceQuery {
  formats: TranscriptFormats;
  since?: number;
  onDamage: OnDamage;
}

/** The project's folder and its linked worktrees. */
function checkoutsOf(project: string): string[] {
  try {
    const listing = git(project, ['worktree', 'list', '--porcelain']).toString();
    return [project, ...(listing.match(/(?<=^worktree ).+/gm) ?? [])];
  } catch {
    return [project];
  }
}

/** The sessions that any host has recorded in this project, and the places that were searched. */
export async function findSessions(
  project: string,
  { formats, since, onDamage }: SourceQuery,
): Promise<{ sessions: SessionFiles[]; places: string[] }> {
  const finder = new TranscriptFinder(formats, onDamage);
  const checkouts = checkoutsOf(project);
  const places: string[] = [];
  let files: TranscriptFile[] = [];
  for (const [id, format] of Object.entries(formats)) {
    const host = hostNamed(id);
    const folder = format.folder && join(homeOf(host), format.folder);
    places.push(`${host.name}: ${folder ?? format.advice}`);
    if (folder) files = files.concat(await finder.inFolder(folder, since));
  }
  const isOurs = (file: SessionFiles): boolean =>
    Boolean(file.host && file.project && checkouts.some((checkout) => within(checkout, file.project)));
  return { sessions: groupSessions(files).filter(isOurs), places };
}

function isFolder(path: string): boolean {
  try {
    const stats = statSync(path);
    if (stats.isDirectory() || stats.isFile()) return stats.isDirectory();
  } catch (error) {
    throw fileError(path, error);
  }
  throw new InputError({ file: path, cause: 'is neither a file nor a folder', remedy: 'Save it to a file first.' });
}

/** The sessions in the given files and folders, in that order. */
export async function sessionsAt(paths: readonly string[], query: SourceQuery): Promise<SessionFiles[]> {
  const finder = new TranscriptFinder(query.formats, query.onDamage);
  const found: TranscriptFile[][] = [];
  for (const path of paths) {
    found.push(await (isFolder(path) ? finder.inFolder(path, query.since) : finder.withMembers(path)));
  }
  return groupSessions(found.flat());
}
