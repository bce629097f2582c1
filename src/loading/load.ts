import { DEFAULT_POLICY_FILES } from '../generated/default-policy.js';
import { findUnsound } from '../invariants/soundness.js';
import { kindOfFile } from '../policy/layout.js';
import { parsePolicy } from '../policy/parse.js';
import type { PolicyFile, PolicySource } from '../policy/policy.js';
import { InputError } from '../problems.js';
import type { Workspace } from '../storage/workspace.js';
import { readPolicyFiles, withUserPaths } from './files.js';

type Home = Pick<Workspace, 'root'>;

/** Parses files that may not fit together yet. A policy with no models file uses the built-in one. */
export function parseWithDefaults(files: readonly PolicyFile[]): PolicySource {
  const isModels = ({ path }: PolicyFile): boolean => kindOfFile(path) === 'models';
  return parsePolicy(files.some(isModels) ? files : [...files, ...DEFAULT_POLICY_FILES.filter(isModels)]);
}

/** Parses files into a policy that composes, or throws an InputError that says why it does not. */
export function soundPolicy(files: readonly PolicyFile[]): PolicySource {
  const source = parseWithDefaults(files);
  const faults = findUnsound(source);
  if (faults.length > 0) throw new InputError(faults);
  return source;
}

export function policyFilesOf({ root }: Home): readonly PolicyFile[] {
  return root === undefined ? DEFAULT_POLICY_FILES : readPolicyFiles(root);
}

/** For the commands that mend a policy or report on it: each file is valid, but the whole may not compose. */
export function loadUncheckedPolicy(workspace: Home): PolicySource {
  const source = withUserPaths(workspace.root, () => parseWithDefaults(policyFilesOf(workspace)));
  return { ...source, builtIn: workspace.root === undefined };
}

export function loadPolicy(workspace: Home): PolicySource {
  return withUserPaths(workspace.root, () => soundPolicy(policyFilesOf(workspace)));
}
