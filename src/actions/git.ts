import type { Invocation } from '../shell/line.js';
import { hasOption } from '../shell/match.js';
import { inFolder } from '../shell/paths.js';
import { positionalsOf, programOf, valuesOf } from '../shell/words.js';
import type { Loss } from '../storage/rescue/at-risk.js';
import { ALL_WORK, type Sighting } from './action.js';
import type { Context } from './files.js';
import { absolutePath, exists, resolveTarget } from './places.js';

export interface GitCommand {
  name: string;
  args: string[];
  /** From the folder that the line starts in. */
  folder: string;
}

export const WHOLE_REPOSITORY = [':/'];
const VALUED = /^(-[bBces]|--(source|orphan|exclude|conflict))$/;

export function gitCommandOf({ argv, folder: start }: Invocation): GitCommand | undefined {
  if (programOf(argv) !== 'git') return undefined;
  let [at, folder] = [1, start];
  for (; argv[at]?.startsWith('-'); at++) {
    const [option = '', joined] = (argv[at] as string).split('=');
    const value =
      joined ?? (/^(-[cC]|--(git-dir|work-tree|namespace|config-env))$/.test(option) ? argv[++at] : undefined);
    if (option === '-C' || option === '--work-tree') folder = inFolder(folder, value ?? '');
  }
  return { name: argv[at] ?? '', args: argv.slice(at + 1), folder };
}

/** The branch that a command switches to. A file's name may be taken for one, which no rule then matches. */
export function branchEntered({ name, args }: GitCommand): string | undefined {
  if (!/^(checkout|switch)$/.test(name) || args.includes('--')) return undefined;
  const [created] = valuesOf(args, /^(-[bBcC]|--orphan|--create)$/);
  const [only, more] = positionalsOf(args, VALUED);
  return created ?? (more === undefined && !looksLikePath(only ?? '.') ? only : undefined);
}

function looksLikePath(word: string): boolean {
  return /^[.:]|[*$]|\/$|\.[a-z]\w*$|^(src|lib|app|tests?)$/i.test(word);
}

function checkedOut(args: readonly string[], isFile: (path: string) => boolean): string[] | undefined {
  if (args.includes('--') && args.at(-1) !== '--') return args.slice(args.indexOf('--') + 1);
  if (['-f', '--force', '--pathspec-from-file'].some((option) => hasOption(args, option))) return WHOLE_REPOSITORY;
  if (args.some((word) => /^(-[bB]|--orphan)$/.test(word))) return undefined;
  const words = positionalsOf(args, VALUED);
  const paths = words.filter((word, at) => at > 0 || looksLikePath(word) || isFile(word));
  return paths.length > 0 ? paths : undefined;
}

function discardedBy(git: GitCommand, isFile: (path: string) => boolean): Loss | undefined {
  const { name, args } = git;
  const has = (...options: string[]): boolean => options.some((option) => hasOption(args, option));
  const words = positionalsOf(args, VALUED);
  const tracked = (paths: string[] | false | undefined): Loss | undefined =>
    paths ? { tracked: paths.map((path) => path.replace(/[$`].*/, '*')) } : undefined;
  switch (name) {
    case 'reset':
      return has('--hard', '--merge') ? { tracked: WHOLE_REPOSITORY, checkout: words[0] } : undefined;
    case 'checkout': {
      const paths = checkedOut(args, isFile);
      return paths === WHOLE_REPOSITORY ? { tracked: paths, checkout: words[0] } : tracked(paths);
    }
    case 'restore':
      return tracked((!has('--staged', '-S') || has('--worktree', '-W')) && (words.length > 0 ? words : ['.']));
    case 'switch':
    case 'checkout-index':
    case 'read-tree':
      return tracked(has('-f', '--force', '--discard-changes', '--reset') && WHOLE_REPOSITORY);
    case 'rm':
      return tracked(has('-f', '--force') && !has('--cached') && words);
    case 'clean': {
      const paths = words.length > 0 ? words : ['.'];
      if (has('-n')) return undefined;
      // Forced twice, it also removes the repositories inside.
      if (args.some((word) => /^-\w*f\w*f/.test(word))) return { deleted: paths };
      return { untracked: has('-X') ? [] : paths, ignored: has('-x', '-X') ? paths : [] };
    }
    case 'apply':
      return tracked(has('-R', '--reverse') && !has('--cached', '--check') && WHOLE_REPOSITORY);
    case 'rebase':
    case 'merge':
    case 'cherry-pick':
    case 'revert':
    case 'am':
      // The conflicts that were resolved so far are lost.
      return tracked(has('--abort', '--skip') && WHOLE_REPOSITORY);
    case 'stash':
      return /^(drop|clear)$/.test(words[0] ?? '') ? { stashes: true } : undefined;
    case 'branch':
      return has('-D', '-f', '--force') ? { branches: words } : undefined;
    default:
      return undefined;
  }
}

/** The git commands that throw away work which is in no commit. */
export function sightDiscard({ rules, around }: Context, invocation: Invocation, git: GitCommand): Sighting[] {
  const [action, worktree] = positionalsOf(git.args, VALUED);
  const isForced = hasOption(git.args, '-f') || git.args.includes('--force');
  const removed = git.name === 'worktree' && action === 'remove' && isForced ? worktree : undefined;
  const folder = absolutePath(around, git.folder, removed);
  const work = removed ? ALL_WORK : discardedBy(git, (path) => exists(around, inFolder(folder, path)));
  if (!work) return [];
  const { zone } = resolveTarget(rules, around, { ...invocation, folder: git.folder }, '.');
  if (zone === 'disposable') return [];
  const canCopy = !invocation.host && /^(\/|\w:)[^$`]*$/.test(folder);
  return [{ kind: 'discard-work', atRisk: canCopy ? { folder, loss: work } : undefined }];
}
