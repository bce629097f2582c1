import { existsSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { POLICY_FOLDER } from '../policy-folder.js';
import { InputError } from '../problems.js';
import { namesIn } from './folder.js';
import { makeOwnFolder, removeLink } from './links.js';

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

/**
 * A folder that has lost its levels file is still a policy, so that loading it fails. Otherwise the built-in policy
 * would take its place in silence. Recovery settings need no policy around them.
 */
function holdsPolicy(folder: string): boolean {
  const has = (path: string): boolean => existsSync(join(folder, path));
  const settings = has('orchestration/') ? namesIn(join(folder, 'orchestration')) : [];
  if (settings.some((name) => /^levels\.ya?ml$/i.test(name))) return true;
  if (basename(folder) !== POLICY_FOLDER) return settings.length > 0 && has('domains') && has('state/composed.json');
  const hasOwnSettings = settings.some((name) => !/^(\.|recovery\.)/i.test(name));
  return hasOwnSettings || ['domains', 'roles', 'suites', 'state/composed.json'].some(has);
}

/** In a worktree `.git` is a file. An empty folder of that name, which some sandboxes leave behind, is no repository. */
export function isRepository(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(join(git, 'HEAD')) || (statSync(git, { throwIfNoEntry: false })?.isFile() ?? false);
}

function policyIn(folder: string): string | undefined {
  return [folder, join(folder, POLICY_FOLDER)].find(holdsPolicy);
}

function nearest<Found>(start: string, look: (folder: string) => Found | undefined): Found | undefined {
  const parent = dirname(start);
  return look(start) ?? (parent === start ? undefined : nearest(parent, look));
}

/** The policy folder in other letters, or a link in its place that leads nowhere, which must fail to load. */
function strayPolicyIn(folder: string): string | undefined {
  return namesIn(folder)
    .filter((name) => name.toLowerCase() === POLICY_FOLDER)
    .map((name) => join(folder, name))
    .find((path) => !existsSync(path) || holdsPolicy(path));
}

export function findWorkspace({ root: named, cwd = process.cwd() }: WorkspaceOptions = {}): Workspace {
  const start = resolve(cwd);
  const repository = nearest(start, (folder) => (isRepository(folder) ? folder : undefined));
  const root =
    named === undefined
      ? (nearest(start, policyIn) ?? (repository && strayPolicyIn(repository)))
      : policyIn(resolve(start, named));
  if (named !== undefined && !root) {
    const remedy = 'Name the folder that holds it, or create one with "tiergate init".';
    throw new InputError({ file: named, cause: 'holds no orchestration/levels.yaml', remedy });
  }
  const policyHome = root && named === undefined && (basename(root) === POLICY_FOLDER ? dirname(root) : root);
  const project = repository ?? (policyHome || start);
  return { root, project, localDir: join(root ?? join(project, POLICY_FOLDER), 'state', 'local') };
}

/** Creates a folder of local state, which keeps itself out of git, and returns its path. */
export function makeLocalDir(localDir: string, ...parts: string[]): string {
  const folder = join(localDir, ...parts);
  const state = dirname(localDir);
  if (makeOwnFolder(dirname(state), [basename(state), basename(localDir), ...parts])) {
    const ignore = join(localDir, '.gitignore');
    removeLink(ignore);
    writeFileSync(ignore, '*\n');
  }
  return folder;
}
