import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../problems.js';
import { readVersioned, writeVersioned } from '../recovery/files/versioned.js';
import { namesIn } from '../storage/folder.js';
import { makeLocalDir } from '../storage/workspace.js';
import { startOf } from './process-table.js';
import type { TaskRow } from './run.schema.js';

/** What the command line may set. Each takes the place of the same key in recovery.yaml. */
export interface Choices {
  agent?: string;
  command?: string;
  check?: string;
  setup?: string;
  copy?: string[];
  domain?: string;
  timeout?: number;
  budget?: number;
  cap?: number;
  limit?: number;
}

/** All that is needed to start a run, or to start it again. */
export interface RunSpec {
  id: string;
  subfolder: string;
  tasks: TaskRow[];
  choices: Choices;
}

const FOLDER = 'unfinished';

export function checkpointFolder(localDir: string, id: string): string {
  return makeLocalDir(localDir, FOLDER, id);
}

/** Where a run's files are kept. The folder is not made. */
export function storeFolder(localDir: string, id: string): string {
  return join(localDir, FOLDER, id, 'files.git');
}

export function saveSpec(localDir: string, spec: RunSpec): void {
  writeVersioned(join(checkpointFolder(localDir, spec.id), 'run.json'), 'run', spec);
}

/** The run with this id, or else the latest that is unfinished. */
export function findUnfinished(localDir: string, id?: string): RunSpec | undefined {
  const folder = join(localDir, FOLDER);
  const [latest] = namesIn(folder)
    .filter((name) => id === undefined || name === id)
    .map((name) => join(folder, name, 'run.json'))
    .filter((file) => existsSync(file))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  return latest === undefined ? undefined : readVersioned(latest, 'run');
}

/** Moved away first, so that a crash cannot leave half a run to be resumed. */
export function removeCheckpoints(localDir: string, id: string): void {
  const doomed = join(localDir, `finished-${id}-${process.pid}`);
  renameSync(checkpointFolder(localDir, id), doomed);
  rmSync(doomed, { recursive: true });
}

/**
 * Makes this process the only one at work on the run, until the returned function is called. Each claimant leaves its
 * own file and then looks for others, so two can never both go on, and a dead one's file stops nobody.
 */
export function claim(folder: string): () => void {
  const own = `owner-${process.pid}-${startOf(process.pid)}`;
  const release = (): void => rmSync(join(folder, own), { force: true });
  writeFileSync(join(folder, own), '');
  for (const name of readdirSync(folder).filter((each) => each.startsWith('owner-') && each !== own)) {
    const [, pid = 0, started] = name.split('-').map(Number);
    if (startOf(pid) === started) {
      release();
      throw new InputError({
        cause: `process ${pid} is at work on this run`,
        remedy: `If that is not Tiergate, delete ${join(folder, name)}.`,
      });
    }
    rmSync(join(folder, name), { force: true });
  }
  return release;
}
