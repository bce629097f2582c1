import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { POLICY_FOLDER } from '../policy-folder.js';
import { InputError } from '../problems.js';
import { removeLink } from './links.js';

export interface Workspace {
  /** The folder that holds `orchestration/levels.yaml`; absent when the built-in policy applies. */
  root?: string;
  /** The folder that the work happens in: the repository, or else the folder that holds the policy. */
  project: string;
  /** State that git ignores: the snapshot, the ledger and the state of running tasks. */
  localDir: string;
}

export interface WorkspaceOptions {
  /** The folder that holds `orchestration/levels.yaml`. Default: the nearest one, from `cwd` upward. */
  root?: string;
  cwd?: string;
}

function holdsPolicy(folder: string): boolean {
  return ['levels.yaml', 'levels.yml'].some((name) => existsSync(join(folder, 'orchestration', name)));
}

function policyIn(folder: string): string | undefined {
  return [folder, join(folder, POLICY_FOLDER)].find(holdsPolicy);
}

function nearest<Found>(start: string, look: (folder: string) => Found | undefined): Found | undefined {
  const parent = dirname(start);
  return look(start) ?? (parent === start ? undefined : nearest(parent, look));
}

export function findWorkspace({ root: named, cwd = process.cwd() }: WorkspaceOptions = {}): Workspace {
  const start = resolve(cwd);
  const root = named === undefined ? nearest(start, policyIn) : policyIn(resolve(start, named));
  if (named !== undefined && !root) {
    const remedy = 'Name the folder that holds it, or create one with "tiergate init".';
    throw new InputError({ file: named, cause: 'holds no orchestration/levels.yaml', remedy });
  }
  const repository = nearest(start, (folder) => (existsSync(join(folder, '.git')) ? folder : undefined));
  const policyHome = root && named === undefined && (basename(root) === POLICY_FOLDER ? dirname(root) : root);
  const project = repository ?? (policyHome || start);
  return { root, project, localDir: join(root ?? join(project, POLICY_FOLDER), 'state', 'local') };
}

/** Creates a folder of local state, which keeps itself out of git, and returns its path. */
export function makeLocalDir(localDir: string, ...parts: string[]): string {
  const folder = join(localDir, ...parts);
  if (mkdirSync(folder, { recursive: true })) {
    const ignore = join(localDir, '.gitignore');
    removeLink(ignore);
    writeFileSync(ignore, '*\n');
  }
  return folder;
}
