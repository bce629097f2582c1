import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN_HASH } from '../generated/builtin-hash.js';
import { builtinPhrases } from '../generated/builtin-phrases.js';
import { hashOf } from '../policy/hash.js';
import type { Policy } from '../policy/policy.js';
import { findWorkspace, makeLocalDir, type Workspace, type WorkspaceOptions } from '../storage/workspace.js';
import { readPolicyFiles, stampOfPolicy, withUserPaths } from './files.js';

const SNAPSHOT_FILE = 'snapshot.json';

export interface Snapshot {
  /** Changes whenever a policy file or the package does. */
  hash: string;
  policy: Policy;
}

interface StoredSnapshot extends Snapshot {
  /** The package and the files that it was made from. A snapshot that came in a commit matches none. */
  stamp?: string;
}

/** The policy, without parsing YAML unless a file has changed. Throws an InputError if the policy is broken. */
export async function loadSnapshot({ root, localDir }: Workspace): Promise<Snapshot> {
  if (root === undefined) {
    return { hash: BUILTIN_HASH, policy: (await import('../generated/builtin-policy.js')).BUILTIN_POLICY };
  }
  const filesStamp = withUserPaths(root, () => stampOfPolicy(root));
  const stamp = filesStamp && `${BUILTIN_HASH}\n${filesStamp}`;
  const stored = readStored(localDir);
  if (stamp && stored?.stamp === stamp) return { hash: stored.hash, policy: withPhrases(stored.policy) };

  const files = withUserPaths(root, () => readPolicyFiles(root));
  const { soundPolicy } = await import('./load.js');
  const hash = hashOf(JSON.stringify([BUILTIN_HASH, files]));
  const snapshot = { hash, policy: withUserPaths(root, () => soundPolicy(files)).policy };
  await store(localDir, { hash, stamp, policy: withoutBuiltinPhrases(snapshot.policy) });
  return snapshot;
}

/** The policy that a command run in `cwd` would use: the nearest one, or the built-in one. */
export async function openPolicy(options: WorkspaceOptions = {}): Promise<Policy> {
  return (await loadSnapshot(findWorkspace(options))).policy;
}

/** The phrases are most of a snapshot by size, so they are stored only if the team has changed them. */
function withoutBuiltinPhrases(policy: Policy): Policy {
  return policy.grading.phrases === builtinPhrases()
    ? { ...policy, grading: { ...policy.grading, phrases: '' } }
    : policy;
}

function withPhrases(policy: Policy): Policy {
  if (policy.grading.phrases === '') Object.defineProperty(policy.grading, 'phrases', { get: builtinPhrases });
  return policy;
}

function readStored(localDir: string): StoredSnapshot | undefined {
  try {
    return JSON.parse(readFileSync(join(localDir, SNAPSHOT_FILE), 'utf8'));
  } catch {
    return undefined;
  }
}

/** One character beyond ASCII would make the whole text slower to decode and twice as large in memory. */
function asciiJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escaped);
}

async function store(localDir: string, snapshot: StoredSnapshot): Promise<void> {
  const { writeText } = await import('../storage/write.js');
  try {
    writeText(join(makeLocalDir(localDir), SNAPSHOT_FILE), asciiJson(snapshot), { fsync: false, own: true });
  } catch {
    // It is only a cache: a read-only policy folder is parsed each time.
  }
}
