import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { ProjectDisk, Repository, Surroundings } from '../../actions/action.js';
import { realPath } from '../../storage/paths.js';
import { MEBIBYTE } from '../../storage/text.js';
import { type HostFiles, homedir, tmpdir, worktreeOf } from './places.js';

/** What a command names may be missing, unreadable or no file at all. It is then judged without. */
function orElse<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function read(file: string): string | undefined {
  return orElse(() => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MEBIBYTE ? new TextDecoder().decode(readFileSync(file)) : undefined;
  }, undefined);
}

function real(path: string): string {
  return orElse(() => realPath(path), path).replaceAll('\\', '/');
}

/** Read from git's own files, because starting git would take longer than the rest of the hook. */
function repository(folder: string): Repository | undefined {
  const link = /^gitdir: (.*)/.exec(read(join(folder, '.git')) ?? '')?.[1];
  const gitDir = resolve(folder, link ?? '.git');
  const head = read(join(gitDir, 'HEAD'));
  if (head === undefined) return dirname(folder) === folder ? undefined : repository(dirname(folder));
  const common = resolve(gitDir, read(join(gitDir, 'commondir'))?.trim() ?? '.');
  const remotes = (read(join(common, 'config')) ?? '').matchAll(/^\[remote "(.+)"\][^[]*?^\s*url\s*=\s*(\S+)/gm);
  return {
    // A repository that keeps its refs in a reftable has the branch ".invalid" here.
    branch: /^ref: refs\/heads\/([^.\s]\S*)/.exec(head)?.[1],
    defaultBranch: /^ref: refs\/remotes\/origin\/(\S+)/.exec(read(join(common, 'refs/remotes/origin/HEAD')) ?? '')?.[1],
    remotes: Object.fromEntries([...remotes].map(([, name, url]) => [name, url])),
  };
}

const DISK: ProjectDisk = { read, list: (folder) => orElse(() => readdirSync(folder), []), realPath: real, repository };

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** Where a call runs on this machine. Most calls name no path, so each part is looked up at its first use. */
export function surroundingsOf(project: string, cwd: string, hosts?: HostFiles): Surroundings {
  const notes = (): string[] => (hosts?.noteFolders ?? []).map((folder) => join(homedir(), folder));
  const parts = {
    project: once(() => real(worktreeOf(cwd) ?? project)),
    cwd: once(() => real(cwd)),
    home: once(() => real(homedir())),
    scratch: once(() => [tmpdir(), '/tmp', ...notes()].map(real)),
  };
  return {
    disk: DISK,
    get project() {
      return parts.project();
    },
    get cwd() {
      return parts.cwd();
    },
    get home() {
      return parts.home();
    },
    get scratch() {
      return parts.scratch();
    },
  };
}
