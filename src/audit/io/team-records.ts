import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import glob from 'fast-glob';
import { validateTeam } from '../../generated/team.js';
import { validated } from '../../input/validate.js';
import { parseJson, tryParseJson } from '../../json.js';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { type OnDamage, reportDamage } from '../../storage/damage.js';
import { readLineBatches } from '../../storage/lines.js';
import { fileError, MEBIBYTE, readText } from '../../storage/text.js';
import type { Team } from '../team.schema.js';
import { type TeamFolder, type TeamRun, teamRun } from '../team-run.js';

const MAX_TEAM_BYTES = 32 * MEBIBYTE;
const DEFAULT_STATE_DIR = '.agent-teams';

export interface Discovery {
  dir: string;
  /** Each team's folder with its inbox files, relative to `dir`. */
  teams: Map<string, string[]>;
  /** Folders of local state that hold a ledger. */
  localDirs: string[];
}

/** Where a project's own team records are, if it has any. */
export function recordsOf(project: string): string | undefined {
  return [join(project, DEFAULT_STATE_DIR)].find((folder) => existsSync(folder));
}

/** Finds the records under a workspace, a state folder, one team, or a tree of workspaces. */
export function discoverRecords(dir: string, onDamage: OnDamage): Discovery {
  try {
    if (!statSync(dir).isDirectory())
      throw new InputError({ file: dir, cause: 'is a file; name the folder that holds it' });
  } catch (error) {
    throw fileError(dir, error);
  }
  // fast-glob either stops at a folder that it cannot read or says nothing of it.
  const readFolder = (path: string, options: never): unknown => {
    try {
      return readdirSync(path, options);
    } catch (error) {
      reportDamage(path, error, onDamage);
      return [];
    }
  };
  const found = glob.sync(['**/team.json', '**/inbox/*.jsonl', '**/state/local/ledger/*.jsonl'], {
    cwd: dir,
    dot: true,
    followSymbolicLinks: false,
    ignore: ['**/node_modules/**', '**/.git/**', '**/archive/.*/**'],
    fs: { readdirSync: readFolder as typeof readdirSync },
  });
  const teams = new Map<string, string[]>();
  const localDirs = new Set<string>();
  for (const file of found.sort()) {
    const parent = posix.dirname(file);
    if (file.endsWith('.json')) teams.set(parent, teams.get(parent) ?? []);
    else if (posix.basename(parent) === 'ledger') localDirs.add(resolve(dir, parent, '..'));
    else teams.set(posix.dirname(parent), [...(teams.get(posix.dirname(parent)) ?? []), file]);
  }
  return { dir, teams, localDirs: [...localDirs] };
}

function asTeam(data: unknown, file: string): Team {
  try {
    return validated(data, validateTeam, () => ({ file }));
  } catch {
    // The usual message quotes the value, which may hold a secret.
    const [fault] = validateTeam.errors ?? [];
    throw new InputError({ file, cause: `not a team record: ${fault?.instancePath || 'it'} ${fault?.message}` });
  }
}

function isMessage(text: string): boolean {
  return tryParseJson(text)?.constructor === Object;
}

/** Most inboxes are small, and a stream for each takes several times as long as reading it whole. */
async function* linesOf(file: string): AsyncGenerator<string[]> {
  if (statSync(file).size <= MEBIBYTE) yield readFileSync(file, 'utf8').split('\n');
  else for await (const batch of readLineBatches(file)) yield batch.map(({ bytes }) => bytes.toString());
}

async function countMessages(files: readonly string[]): Promise<Pick<TeamFolder, 'messages' | 'malformedLines'>> {
  const counts = { messages: 0, malformedLines: 0 };
  for (const file of files) {
    for await (const lines of linesOf(file)) {
      for (const line of lines) {
        const text = line.trim();
        if (text) counts[isMessage(text) ? 'messages' : 'malformedLines']++;
      }
    }
  }
  return counts;
}

/** Undefined for files that only share a name with a record. Throws an InputError for a damaged run. */
export async function readTeam(
  policy: Policy,
  dir: string,
  path: string,
  inboxes: readonly string[],
): Promise<TeamRun | undefined> {
  const folder = resolve(dir, path);
  const file = join(dir, path, 'team.json');
  const inStateDir = folder.split(/[\\/]/).includes(DEFAULT_STATE_DIR);
  if (!inStateDir && !statSync(file, { throwIfNoEntry: false })) return undefined;
  const data = parseJson(readText(file, MAX_TEAM_BYTES), { file });
  if (!inStateDir && inboxes.length === 0 && !['captainSessionId', 'tasks'].some((key) => key in Object(data)))
    return undefined;
  return teamRun(policy, asTeam(data, file), {
    name: basename(folder),
    path,
    archived: basename(dirname(folder)) === 'archive',
    inboxes: inboxes.length,
    ...(await countMessages(inboxes.map((inbox) => join(dir, inbox)))),
  });
}
