import { posix } from 'node:path';
import { EVIDENCE_FILE, type SourceWithEvidence } from '../invariants/evidence.js';
import { kindOfFile } from '../policy/layout.js';
import type { PolicyFile } from '../policy/policy.js';
import { POLICY_FOLDER } from '../policy-folder.js';
import { InputError } from '../problems.js';
import { git, readObjects, resolveCommit } from '../storage/git.js';
import { decodeText } from '../storage/text.js';
import type { Workspace } from '../storage/workspace.js';
import { parseEvidence } from './evidence-file.js';
import { loadUncheckedPolicy, parseWithDefaults } from './load.js';

/** The folders, relative to the repository and each empty or ending in `/`, where a search from `prefix` looks. */
function searchPath(prefix: string): string[] {
  const above = prefix ? searchPath(prefix.replace(/[^/]+\/$/, '')) : [];
  return [prefix, `${prefix}${POLICY_FOLDER}/`, ...above];
}

function readFilesAt(cwd: string, commit: string, folder: string, paths: readonly string[]): PolicyFile[] {
  const names = paths.map((path) => `${commit}:${folder}${path}`);
  const objects = readObjects(cwd, names, ['--follow-symlinks']);
  return paths.map((path, index) => {
    const object = objects[index];
    if (object?.type === 'blob') return { path, text: decodeText(object.bytes, { file: path }) };
    throw new InputError({ file: path, cause: 'is a link to something outside the repository' });
  });
}

/**
 * The policy and evidence at a git ref. Moving or deleting the policy's folder hides nothing: the search is
 * the usual one, then the ref's only policy, and then the built-in policy.
 */
export function loadPolicyAt(ref: string, { root }: Workspace): SourceWithEvidence {
  const cwd = root ?? process.cwd();
  const commit = resolveCommit(cwd, ref);
  const prefix = git(cwd, ['rev-parse', '--show-prefix']).toString().replace(/\n$/, '');
  const tree = git(cwd, ['ls-tree', '-r', '-z', '--full-tree', '--name-only', commit]).toString().split('\0');
  const roots = tree.flatMap((path) => /^(.*\/|)orchestration\/levels\.ya?ml$/i.exec(path)?.[1] ?? []);
  const folder = searchPath(prefix).find((each) => roots.includes(each)) ?? (roots.length === 1 ? roots[0] : undefined);
  if (folder === undefined) return loadUncheckedPolicy({});
  const paths = tree.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length));
  try {
    const read = (wanted: (path: string) => unknown): PolicyFile[] =>
      readFilesAt(cwd, commit, folder, paths.filter(wanted));
    const [saved] = read((path) => path === EVIDENCE_FILE);
    return { ...parseWithDefaults(read(kindOfFile)), evidence: saved && parseEvidence(saved.text) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map(({ file = '', line, cause }) => ({
        cause: `the policy at ${ref} cannot be read, so nothing can be compared: ${posix.join(folder, file)}:${line ?? 1}: ${cause}`,
      })),
    );
  }
}
