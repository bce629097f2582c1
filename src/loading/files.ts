import { statSync } from 'node:fs';
import { join } from 'node:path';
import { intendedPlace, kindOfFile, POLICY_FOLDERS } from '../policy/layout.js';
import type { PolicyFile } from '../policy/policy.js';
import { InputError, type Problem } from '../problems.js';
import { listFolder } from '../storage/folder.js';
import { relativePath } from '../storage/paths.js';
import { MEBIBYTE, readText } from '../storage/text.js';

const MAX_FILE_BYTES = MEBIBYTE;
const MOST_FILES = 20_000;

/** How long after a write a second one may get the same time. Some file systems keep only whole seconds. */
const CLOCK_TICK_MS = { fine: 20, coarse: 2000 };

/** Every hook call runs this, so it loads no glob library. */
function listPolicyFolders(root: string): string[] {
  return POLICY_FOLDERS.flatMap((folder) => listFolder(root, folder, { followLinks: true }));
}

/**
 * A text that changes whenever a policy file does, and is quicker to make than reading them. It holds change times,
 * which neither git nor an editor can keep. There is none while a file is so new that an edit might not show.
 */
export function stampOfPolicy(root: string): string | undefined {
  const now = Date.now();
  let stamp = '';
  for (const path of listPolicyFolders(root)) {
    if (!/\.ya?ml/i.test(path)) continue;
    try {
      const { size, ino, mtimeMs, ctimeMs } = statSync(`${root}/${path}`);
      if (Math.abs(now - ctimeMs) < CLOCK_TICK_MS[ctimeMs % 1000 === 0 ? 'coarse' : 'fine']) return undefined;
      stamp += `${path} ${size} ${ino} ${mtimeMs} ${ctimeMs}\n`;
    } catch {
      // An editor's lock is a link to nowhere. If the file is part of the policy, reading it names the cause.
      stamp += `${path}\n`;
    }
  }
  return stamp;
}

/** The policy's files in a fixed order. */
export function readPolicyFiles(root: string): PolicyFile[] {
  const found = listPolicyFolders(root);
  const misplaced = found.find(intendedPlace);
  if (misplaced) {
    const remedy = `Move it to ${intendedPlace(misplaced)}, as YAML, or out of the policy`;
    throw new InputError({ file: misplaced, cause: 'no command reads a file in this place', remedy });
  }
  const paths = found.filter(kindOfFile).sort();
  if (paths.length > MOST_FILES) {
    throw new InputError({ file: '.', cause: `holds ${paths.length} policy files; the limit is ${MOST_FILES}` });
  }
  return paths.map((path) => ({ path, text: readText(join(root, path), MAX_FILE_BYTES, path) }));
}

/** Renames a problem's file from the policy root's point of view to that of `folder`. */
export function seenFrom<Located extends Pick<Problem, 'file'>>(
  folder: string,
  root: string | undefined,
  problem: Located,
): Located {
  if (root === undefined || problem.file === undefined) return problem;
  return { ...problem, file: relativePath(folder, join(root, problem.file)) || '.' };
}

/** Runs `read`, so that its errors name files as the user would type them. */
export function withUserPaths<Result>(root: string | undefined, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map((problem) => seenFrom(process.cwd(), root, problem)));
  }
}
