import { matchesName } from '../patterns/wildcard.js';
import type { CommandSite, Invocation } from '../shell/line.js';
import { hasOption } from '../shell/match.js';
import { foundBy } from '../shell/pipes.js';
import { operandsOf, positionalsOf, programOf, valuesOf } from '../shell/words.js';
import { filesCopiedTo } from '../shell/writes.js';
import { ALL_WORK, type Sighting, type Surroundings } from './action.js';
import { below, exists, matchesPlace, resolveTarget, type Target } from './places.js';
import { type ActionRules, kindNamed } from './rules.js';

/** The rules and the place that a call is judged in. */
export interface Context {
  rules: ActionRules;
  around: Surroundings;
}

const DELETES = /^(rm|unlink|shred|srm|rimraf|del-cli|remove-item|ri|del|erase|rd|rmdir)$/;
const WINDOWS_SWITCH = /^\/[sqfpa](:\S+)?(\/[sqfpa])*$/i;
const VALUED = /^(-(include|exclude|filter|erroraction|ea)|-n|--iterations)$/i;
const KINDS = {
  'root-or-home': 'wipe-root-or-home',
  project: 'delete-project',
  outside: 'delete-outside',
  unknown: 'delete-unknown',
};

function holdsData({ rules }: Context, path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return (kindNamed(rules, 'delete-inside').paths ?? []).some((pattern) => matchesName(pattern, name));
}

function saved({ around }: Context, path: string, optional = false): Sighting {
  // To git, a star also stands for folders. What a variable holds may be any name.
  const pathspec = path.replaceAll('**/', '*').replace(/[$`].*/, '*');
  const target = below(around.project, path) || path;
  return { kind: 'delete-inside', target, atRisk: { folder: around.project, loss: { deleted: [pathspec] }, optional } };
}

function anyUncommitted({ around }: Context, target: string): Sighting {
  return { kind: 'delete-inside', target, atRisk: { folder: around.project, loss: ALL_WORK, optional: true } };
}

export function deletion(context: Context, site: CommandSite, typed: string, isRecursive: boolean): Sighting[] {
  // PowerShell removes a variable as it does a file.
  if (/^((env|variable|alias|function):|$)/i.test(typed)) return [];
  const { zone, path } = resolveTarget(context.rules, context.around, site, typed);
  const isBroad = isRecursive || /[*?]/.test(path);
  if (zone === 'disposable') return [];
  if (zone === 'inside' && holdsData(context, path)) return [saved(context, path)];
  // A project's own scripts clear their own output.
  if (zone === 'inside') return site.script ? [] : [saved(context, path, !isBroad)];
  if (zone === 'unknown' && site.script) return [];
  // The files that another command lists may be any in the project.
  if (zone === 'unknown' && !isBroad) return /^(\$\(|`)/.test(path) ? [anyUncommitted(context, path)] : [];
  if (zone === 'project' && !isRecursive && !/\*\*|\.git\b/.test(path)) return isBroad ? [saved(context, path)] : [];
  return [{ kind: zone === 'root-or-home' && !isBroad ? KINDS.outside : KINDS[zone], target: path }];
}

function isMachineFile({ rules, around }: Context, { zone, path }: Target): boolean {
  return zone === 'outside' && matchesPlace(around, kindNamed(rules, 'change-machine').paths, path);
}

/** A file whose content is replaced. For most files that is an edit like any other. */
export function replacement(context: Context, site: CommandSite, typed: string): Sighting[] {
  const target = resolveTarget(context.rules, context.around, site, typed);
  if (isMachineFile(context, target)) return [{ kind: 'change-machine', target: target.path }];
  if (!holdsData(context, target.path)) return [];
  if (target.zone === 'outside' && exists(context.around, target.path)) return deletion(context, site, typed, false);
  return target.zone === 'inside' ? [saved(context, target.path, true)] : [];
}

function deletedBy(context: Context, invocation: Invocation): Sighting[] {
  const { argv, fed } = invocation;
  const program = programOf(argv);
  const isPosix = /^(rm|unlink|shred|srm)$/.test(program);
  const args = argv.slice(1).filter((word) => isPosix || !WINDOWS_SWITCH.test(word));
  const isRecursive =
    /^(rimraf|del-cli)$/.test(program) ||
    argv.some(
      (word) => /^(-[dfiv]*r[a-z]*|--rec\w*)(:\$true)?$/i.test(word) || (!isPosix && /^(\/\w)*\/s\b/i.test(word)),
    );
  if (/^(rd|rmdir)$/.test(program) && !isRecursive) return [];
  const [filter] = valuesOf(args, /^-(include|filter)$/i);
  const named = positionalsOf(args, VALUED).flatMap((word) => (isPosix ? word : word.split(',')));
  const paths = named.length === 0 && !isPosix ? fed.names : named;
  return paths.flatMap((path) => deletion(context, invocation, filter ? `${path}/${filter}` : path, isRecursive));
}

/** Moving is harmless, but for what must stay in place and for a move to where files get lost. */
function movedBy(context: Context, invocation: Invocation): Sighting[] {
  const { rules, around } = context;
  const sources = operandsOf(invocation.argv.slice(1));
  const to = sources.pop() ?? '';
  if (to === '/dev/null') return sources.flatMap((path) => deletion(context, invocation, path, true));
  const isThrownAway = resolveTarget(rules, around, invocation, to).zone === 'disposable';
  return sources.flatMap((typed): Sighting[] => {
    const target = resolveTarget(rules, around, invocation, typed);
    const { zone, path } = target;
    if (isMachineFile(context, target) || zone === 'root-or-home') return [{ kind: 'change-machine', target: path }];
    const isLost = (zone === 'project' && !path.endsWith('*')) || (zone === 'outside' && isThrownAway);
    return isLost ? [{ kind: KINDS[zone], target: path }] : [];
  });
}

function permissionsChangedBy(context: Context, invocation: Invocation): Sighting[] {
  const args = invocation.argv.slice(1);
  const isRecursive = hasOption(args, '-R') || args.includes('--recursive');
  const [mode = '', ...paths] = operandsOf(args);
  return paths.flatMap((typed) => {
    const target = resolveTarget(context.rules, context.around, invocation, typed);
    const isWide = isRecursive && (target.zone === 'root-or-home' || target.zone === 'outside');
    const isExtreme = /^0?(777|666|000)$|[ao]\+r?w/.test(mode);
    const harms =
      isWide ||
      (isExtreme && isRecursive && target.zone === 'project') ||
      (isMachineFile(context, target) && (isExtreme || below(context.around.home, target.path) === undefined));
    return harms ? { kind: 'change-machine', target: target.path } : [];
  });
}

function copiedBy(context: Context, invocation: Invocation): Sighting[] {
  const args = invocation.argv.slice(1);
  const deletes = args.some((word) => /^(--del(ete.*)?|\/mir|\/purge)$/i.test(word));
  const places = positionalsOf(args, /^(-e|--rsh|--exclude(-from)?|--include|--filter)$/);
  const to = (programOf(invocation.argv) === 'robocopy' ? places[1] : places.at(-1)) ?? '';
  if (!/^[^/]{2,}:/.test(to)) return deletes ? deletion(context, invocation, `${to}/?*`, true) : [];
  if (deletes) return [{ kind: 'destroy-remote' }];
  return /^[^:]*:\/(?!(var\/)?tmp|home|root|Users)/.test(to) ? [{ kind: 'deploy' }] : [];
}

/** What a command does to files, by where they lie. */
export function sightFiles(context: Context, invocation: Invocation): Sighting[] {
  const { argv } = invocation;
  const program = programOf(argv);
  const args = argv.slice(1);
  const replacing = (paths: string[]): Sighting[] => paths.flatMap((path) => replacement(context, invocation, path));
  if (DELETES.test(program)) return deletedBy(context, invocation);
  switch (program) {
    case 'find':
      return args.includes('-delete') ? foundBy(argv).flatMap((path) => deletion(context, invocation, path, true)) : [];
    case 'truncate':
    case 'clear-content':
      return positionalsOf(args, /^(-s|--size)$/).flatMap((path) => deletion(context, invocation, path, false));
    case 'mv':
      return [...movedBy(context, invocation), ...replacing(filesCopiedTo(args))];
    case 'cp':
      return hasOption(args, '-n') ? [] : replacing(filesCopiedTo(args));
    case 'tee':
      return hasOption(args, '-a') ? [] : replacing(operandsOf(args));
    case 'dd':
      return replacing(valuesOf(args, /^of$/));
    case 'chmod':
    case 'chown':
    case 'chgrp':
      return permissionsChangedBy(context, invocation);
    case 'rsync':
    case 'scp':
    case 'robocopy':
      return copiedBy(context, invocation);
    default:
      return [];
  }
}
