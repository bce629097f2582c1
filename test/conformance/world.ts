import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { CLI, commitAll, git, scratch, writeFiles } from '../support/cli.js';

const HOSTS_DIR = process.env.TIERGATE_HOSTS_DIR;
if (!HOSTS_DIR || Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('Start this suite with "npm run conformance", which cuts it off from the network.');

/** The folder of the pinned hosts' packages. */
export const PACKAGES = join(HOSTS_DIR, 'node_modules');
const PROGRAMS = [join(HOSTS_DIR, 'node/bin'), `${PACKAGES}/.bin`, `${PACKAGES}/opencode-linux-${process.arch}/bin`];

export const PLACES = ['root', 'subfolder', 'worktree'] as const;

export interface Ended {
  status: number | null;
  stdout: string;
  stderr: string;
}

export type World = ReturnType<typeof makeWorld>;

/**
 * A scratch home and a git project, with the agent to be started from `place`. Call `enter` after the installation,
 * so that a worktree holds only what was committed before it.
 */
export function makeWorld(place: (typeof PLACES)[number] = 'root') {
  const base = scratch({
    'project/README.md': '# Shop\n\nA smal shop.\n',
    'project/package.json': '{ "name": "shop", "type": "module" }\n',
    'project/src/index.js': "export const name = 'shop';\n",
    'bin/terraform': '#!/bin/sh\necho "terraform $*" >> "$STUB_LOG"\n',
  });
  const [home, project, tmp] = ['home', 'project', 'tmp'].map((name) => join(base, name));
  for (const folder of [home, tmp]) mkdirSync(folder);
  chmodSync(join(base, 'bin/terraform'), 0o755);
  commitAll(project);
  const top = place === 'worktree' ? join(base, 'worktree') : project;
  const cwd = place === 'subfolder' ? join(project, 'src') : top;
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: tmp,
    PATH: [join(base, 'bin'), ...PROGRAMS, '/usr/bin', '/bin'].join(':'),
    // A host's sandbox lets a command write in the temporary folder.
    STUB_LOG: join(tmp, 'stubs.log'),
  };

  /** Starts a program in a process group of its own, which ends with the test. */
  function start(program: string, args: string[], from = cwd) {
    const child = spawn(program, args, { cwd: from, env: { ...env, PWD: from }, detached: true });
    onTestFinished(() => {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    });
    return child;
  }

  /** It does not block, as the mock model answers from this process. */
  async function run(program: string, args: string[], { from = cwd, input = '' } = {}): Promise<Ended> {
    const child = start(program, args, from);
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }

  const read = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
  return {
    home,
    project,
    /** The top of the checkout that the agent works in. */
    top,
    cwd,
    /** The whole environment of every program. A driver adds its host's variables. */
    env,
    start,
    run,
    tiergate: (args: string[], from = cwd) => run(process.execPath, [CLI, ...args], { from }),
    enter: () => void (place === 'worktree' && git(project, 'worktree', 'add', '-q', '-b', 'work', top)),
    writeHome: (files: Record<string, string>) => writeFiles(home, files),
    read: (path: string) => read(join(top, path)),
    /** The calls that reached a stub program. */
    stubCalls: () => read(env.STUB_LOG)?.trimEnd().split('\n') ?? [],
  };
}
