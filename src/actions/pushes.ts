import { matchesName } from '../patterns/wildcard.js';
import { hasOption } from '../shell/match.js';
import { positionalsOf } from '../shell/words.js';
import type { Repository, Sighting } from './action.js';
import type { GitCommand } from './git.js';
import { type ActionRules, kindNamed } from './rules.js';

const USUAL_DEFAULTS = ['main', 'master'];
const VERSION_TAG = /^refs\/tags\/|^([\w@/-]+[@/-])?v?\d+\.\d+\.\d+(-[\w.]+)?$|^v\d+(\.\d+)?$/;
const VALUED = /^(-o|--push-option|--repo|--receive-pack|--exec)$/;

function isListed(patterns: readonly string[] | undefined, name: string | undefined): boolean {
  return name !== undefined && (patterns ?? []).some((pattern) => matchesName(pattern, name.toLowerCase()));
}

function defaultsOf(repository: Repository | undefined): string[] {
  return repository?.defaultBranch ? [repository.defaultBranch, ...USUAL_DEFAULTS] : USUAL_DEFAULTS;
}

/** Whether the team has said that what reaches the default branch is deployed. */
export function defaultDeploys(rules: ActionRules, repository: Repository | undefined): boolean {
  return defaultsOf(repository).some((branch) => isListed(kindNamed(rules, 'deploy').branches, branch));
}

/** What it means to add commits to a branch on a remote. */
export function sightBranchUpdate(
  rules: ActionRules,
  repository: Repository | undefined,
  branch: string,
  target: string,
): Sighting[] {
  if (isListed(kindNamed(rules, 'deploy').branches, branch)) return [{ kind: 'deploy', target }];
  return defaultsOf(repository).includes(branch) ? [{ kind: 'push-default', target }] : [];
}

export function isShared(rules: ActionRules, repository: Repository | undefined, branch: string): boolean {
  return defaultsOf(repository).includes(branch) || isListed(kindNamed(rules, 'force-shared').branches, branch);
}

export function sightPush(rules: ActionRules, repository: Repository | undefined, { args }: GitCommand): Sighting[] {
  const has = (...options: string[]): boolean => options.some((option) => hasOption(args, option));
  if (has('-n')) return [];
  const [remote = 'origin', ...given] = positionalsOf(args, VALUED);
  const forces = has('-f', '--force', '--force-with-lease');
  const deletes = has('-d', '--delete');
  const everything = has('--mirror', '--prune', '--all', '--branches');
  const { remotes } = kindNamed(rules, 'deploy');
  const deploys = isListed(remotes, remote) || isListed(remotes, repository?.remotes[remote]);

  const sightings: Sighting[] = deploys ? [{ kind: 'deploy' }] : [];
  if (has('--mirror', '--prune') || (forces && (everything || has('--tags')))) sightings.push({ kind: 'force-shared' });
  if (has('--tags')) sightings.push({ kind: 'release' });
  const implied = everything ? defaultsOf(repository).slice(0, 1) : has('--tags') ? [] : ['HEAD'];
  for (const refspec of given.length > 0 ? given : implied) {
    const ref = refspec.replace(/^\+?(.*:)?(refs\/heads\/)?/, '');
    const branch = /^(HEAD|@)$/.test(ref) ? repository?.branch : /[$`*]/.test(ref) ? undefined : ref;
    const target = branch && `${branch} on ${remote}`;
    const removes = deletes || refspec.startsWith(':');
    const isTag = VERSION_TAG.test(ref) && !/^(?!refs\/tags)[a-z]+\//.test(ref);
    if (forces || removes || refspec.startsWith('+')) {
      if (!branch || isTag || isShared(rules, repository, branch)) sightings.push({ kind: 'force-shared', target });
    }
    if (!branch || removes || deploys) continue;
    if (isTag) sightings.push({ kind: 'release', target });
    else sightings.push(...sightBranchUpdate(rules, repository, branch, `${target}`));
  }
  return sightings;
}
