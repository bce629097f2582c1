import type { StdioOptions } from 'node:child_process';
import { InputError } from '../problems.js';
import { MEBIBYTE } from './text.js';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  stdio?: StdioOptions;
  timeout?: number;
}

/** Runs git with no shell and returns its output; a failure becomes an InputError in git's own words. */
export function git(cwd: string, args: readonly string[], options: GitOptions = {}): Buffer {
  // Most hook calls start no process, and would pay for loading this module.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const result = spawnSync('git', args, { cwd, maxBuffer: 1024 * MEBIBYTE, ...options });
  if (result.status === 0) return result.stdout;
  const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  throw new InputError({ cause: `git ${command} failed: ${result.error?.message ?? result.stderr.toString().trim()}` });
}

/** The commit that a user's ref names. What follows can pass it to git without it being read as an option. */
export function resolveCommit(cwd: string, ref: string): string {
  try {
    return git(cwd, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])
      .toString()
      .trim();
  } catch (error) {
    throw new InputError({
      cause: `"${ref}" names no commit here (${(error as Error).message})`,
      remedy: 'Check the name. A shallow clone needs the ref fetched first (in GitHub Actions: fetch-depth: 0).',
    });
  }
}

interface GitObject {
  type: string;
  bytes: Buffer;
}

/** What `COMMIT:PATH` names hold, in their order and from one process. A name that leads to no object gives none. */
export function readObjects(cwd: string, names: readonly string[], flags: string[] = []): (GitObject | undefined)[] {
  const output = git(cwd, ['cat-file', '--batch', ...flags], { input: names.map((name) => `${name}\n`).join('') });
  let at = 0;
  return names.map(() => {
    const start = output.indexOf('\n', at) + 1;
    // A link that cannot be followed has a size and a text too, but no id.
    const [, id, type = '', size] = /^([0-9a-f]+ )?(\w+) (\d+)\n$/.exec(output.toString('utf8', at, start)) ?? [];
    at = size ? start + Number(size) + 1 : start;
    return id ? { type, bytes: output.subarray(start, at - 1) } : undefined;
  });
}
