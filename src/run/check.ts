import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../problems.js';
import { extraPaths } from './extras.js';
import type { WorktreeSite } from './job.js';
import { type Ending, runProcess } from './process.js';
import type { Worktree } from './worktree.js';

const KEPT_CHARACTERS = 6000;
/** What sh and cmd exit with when they cannot find or execute a program. */
const NOT_STARTED = [126, 127, 9009];
/** How npm, Node, Python, sh and make say that the very thing they were asked to run is not there. */
const NOTHING_TO_RUN = [
  /^npm (error|ERR!) (Missing script|enoent Could not read package\.json)/m,
  /^ +code: 'MODULE_NOT_FOUND',\s+requireStack: \[\]/m,
  /^\S*python[\d.]*(\.exe)?: (No module named|can't open file)/m,
  /^\S*sh: 0: (cannot|Can't) open/m,
  /^make: \*\*\* No rule to make target \S+\. +Stop/m,
];
const MISSING = /cannot find|no module named|no such file|can't open|not found|ENOENT/i;

/** Why an attempt did not pass. */
export interface AttemptFault {
  verdict: string;
  output: string;
}

function launch({ settings }: WorktreeSite, command: string, { cwd }: Worktree): Promise<Ending> {
  return runProcess({ command, cwd, timeoutSeconds: settings.timeouts.check });
}

export async function runCheck(
  site: WorktreeSite,
  command: string,
  worktree: Worktree,
): Promise<AttemptFault | undefined> {
  if (worktree.setupFault) return { verdict: 'setup-failed', output: worktree.setupFault };
  const { code, endedBy, output: whole } = await launch(site, command, worktree);
  if (code === 0 && !endedBy) return undefined;
  // A worktree's name is new each time, and the next attempt works in another one.
  const output = whole.replaceAll(`${worktree.root}/`, '').slice(-KEPT_CHARACTERS);
  if (endedBy) return { verdict: 'timeout', output: `${output}\nThe check ran out of time.`.trim() };
  return { verdict: output.match(/\b[A-Z]\w*(?:Error|Exception)\b/g)?.at(-1) ?? 'failed', output };
}

/** The ignored path that the user has, the worktree lacks, and the output asks for by its own name or a package's. */
function lackedPath({ project, trees }: WorktreeSite, { root }: Worktree, output: string): string | undefined {
  const complaints = output
    .split('\n')
    .filter((line) => MISSING.test(line))
    .join('\n');
  const names = [...complaints.matchAll(/[\p{L}\p{N}@_.][\p{L}\p{N}@_./-]*/gu)].map(([name]) => `/${name}/`);
  const packages = [...complaints.matchAll(/(?:module|package) ['"]([\w@][^'"]*)['"]/g)].map(([, name = '']) => name);
  return extraPaths(trees.user)
    .filter((path) => !existsSync(join(root, path)))
    .find(
      (path) =>
        names.some((name) => name.includes(`/${path}/`)) ||
        packages.some((name) => existsSync(join(project, path, name))),
    );
}

/** A check that fails before the work is normal. One that cannot start would fail every attempt, at the user's cost. */
export async function ensureCheckStarts(site: WorktreeSite, command: string, worktree: Worktree): Promise<void> {
  const { code, output } = await launch(site, command, worktree);
  if (code === 0) return;
  const lacked = lackedPath(site, worktree, output);
  if (!lacked && !NOT_STARTED.includes(code ?? 0) && !NOTHING_TO_RUN.some((sign) => sign.test(output))) return;
  throw new InputError({
    cause: `the check cannot start in a fresh worktree, so no model was called:\n${output.slice(-1000)}`,
    remedy: `A worktree lacks the files that git ignores. Bring them with --copy ${lacked ?? 'PATH'}, or make them with --setup COMMAND.`,
  });
}
