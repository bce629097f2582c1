import { appendFileSync, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { GitRepository } from '../storage/exact/repository.js';
import type { Trees } from './trees.js';

/** The commits hold the files' own bytes, so git must convert nothing. */
const NO_CONVERSION = '* -text -eol -filter -ident -working-tree-encoding\n';
const OVERRIDES = `[core]
autocrlf = false
symlinks = true
sparseCheckout = false
fsmonitor = false
[gc]
auto = 0
[maintenance]
auto = false
[user]
name = tiergate
email = tiergate@localhost
[commit]
gpgSign = false
`;

function includes(files: readonly string[]): string {
  return `[include]\n${files.map((file) => `path = ${JSON.stringify(file)}\n`).join('')}`;
}

/** A push could move the user's branches, and would publish their uncommitted and decrypted files. */
function noPushing(user: GitRepository): string {
  const settings = user.records(['config', '-z', '--list']);
  const pushUrls = settings.flatMap((setting) => /^remote\..*\.pushurl\n(.*)/.exec(setting)?.[1] ?? []);
  const rewrites = ['pushInsteadOf = ""', ...pushUrls.map((url) => `insteadOf = ${JSON.stringify(url)}`)];
  return `[url "/tiergate-run-does-not-push/"]\n${rewrites.join('\n')}\n`;
}

/** The current branch is put at `seed`, so that checking it out does not take back the user's uncommitted work. */
function packedRefs(user: GitRepository, seed: string): Buffer {
  const format = `--format=%(if)%(HEAD)%(then)${seed}%(else)%(objectname)%(end) %(refname)`;
  return user.run(['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes']);
}

function globalConfigs(): string[] {
  const { GIT_CONFIG_GLOBAL: named, XDG_CONFIG_HOME: configHome } = process.env;
  return named
    ? [named]
    : [join(configHome || join(homedir(), '.config'), 'git/config'), join(homedir(), '.gitconfig')];
}

/**
 * Makes `root` an empty worktree of a new repository beside it, with `seed` as its HEAD. That repository reads the
 * user's history and settings, but its stash, branches, tags and config are its own. Returns the environment that does
 * the same for the user's global config.
 */
export function giveOwnGit({ user, store }: Trees, root: string, seed: string): Record<string, string> {
  const own = GitRepository.borrowing(`${root}.repository`, store);
  mkdirSync(join(own.folder, 'info'));
  writeFileSync(join(own.folder, 'info/attributes'), NO_CONVERSION);
  const [config = '', exclude = '', shallow = ''] = user.gitPaths('config', 'info/exclude', 'shallow');
  if (existsSync(exclude)) copyFileSync(exclude, join(own.folder, 'info/exclude'));
  if (existsSync(shallow)) copyFileSync(shallow, join(own.folder, 'shallow'));
  writeFileSync(join(own.folder, 'packed-refs'), packedRefs(user, seed));
  own.run(['worktree', 'add', '--quiet', '--detach', '--no-checkout', root, seed]);
  appendFileSync(join(own.folder, 'config'), includes([config]) + OVERRIDES + noPushing(user));
  const global = `${root}.gitconfig`;
  writeFileSync(global, includes(globalConfigs()));
  return { GIT_CONFIG_GLOBAL: global };
}
