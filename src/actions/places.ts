import { matchesName, matchesSequence } from '../patterns/wildcard.js';
import type { CommandSite } from '../shell/line.js';
import { inFolder, isAnchored, PROJECT_TOP } from '../shell/paths.js';
import type { Surroundings } from './action.js';
import { type ActionRules, HARMLESS, kindNamed } from './rules.js';

export type Zone = 'root-or-home' | 'project' | 'inside' | 'disposable' | 'outside' | 'unknown';

export interface Target {
  zone: Zone;
  path: string;
}

const HOME = /^(~|\$home|\$env:(userprofile|home)|\$userprofile|%userprofile%)(?=\/|$)/i;
const TEMPORARY = /^(\$(env:)?(tmpdir|te?mp|runner_temp)|%te?mp%)(?=\/|$)/i;
const ANY_ROOT_OR_HOME = /^(\/|[a-z]:\/?|\/mnt\/[a-z]|\/root|([a-z]:)?\/(home|users)(\/[^/]+)?|~\w+)$/i;
/** A last part that stands for all that a folder holds. */
const EVERYTHING = /(\/(\*\*?|\*\.\*|\.\*|\.\[[!^]\.\]\*|\.\?\?\*))+$/;
const GIT_HISTORY = /^\.git(\/(objects|refs|logs|packed-refs|HEAD)(\/|$)(?!.*\.lock$)|$)/;
const SOURCE_FOLDER = /^(src|lib|pkg|internal|cmd|include|scripts|tools|routes|pages|components)$/;
const UNRESOLVED = /[$`]|%\w+%/;

/** The path from `folder`, if it lies there. The folder itself is `''`. */
export function below(folder: string, path: string): string | undefined {
  if (path === folder) return '';
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** The absolute path, unless it starts from a variable that the line does not set. */
export function absolutePath(around: Surroundings, folder: string, typed = ''): string {
  const path = inFolder(folder, typed)
    .replace(HOME, () => around.home)
    .replace(TEMPORARY, () => around.scratch[0] ?? '/tmp')
    .replace(/^\$(PWD|[A-Z]+_PROJECT_DIR)\b/, () => around.cwd)
    .replace(PROJECT_TOP, () => around.project);
  return inFolder(around.cwd, path);
}

/** Without the disk, nothing is known to exist. */
export function exists({ disk }: Surroundings, path: string): boolean {
  return disk?.list(inFolder(path, '..')).includes(path.slice(path.lastIndexOf('/') + 1)) ?? false;
}

/** A pattern that starts with `/`, `~` or `**` holds anywhere, and covers all that lies below it. */
export function matchesPlace({ home }: Surroundings, patterns: readonly string[] = [], path: string): boolean {
  const segments = path.toLowerCase().split('/');
  return patterns.some((pattern) => {
    const whole = pattern.replace(/^~/, () => home.toLowerCase());
    return /^[/~]|^\*\*/.test(pattern) && matchesSequence([...whole.split('/'), '**'], segments, '**', matchesName);
  });
}

/** Whether a path from the project's folder is build output, a cache or a log. */
export function isByProduct(rules: ActionRules, path: string): boolean {
  const segments = path.toLowerCase().split('/');
  const sources = segments.findIndex((segment) => SOURCE_FOLDER.test(segment));
  return (kindNamed(rules, HARMLESS).paths ?? []).some((pattern) => {
    const name = pattern.replace('**/', '');
    // Among source files, a folder named "build" or "target" is code.
    const candidates = sources >= 0 && /^\w/.test(pattern) ? segments.slice(0, sources) : segments;
    return candidates.some((segment) => matchesName(name, segment));
  });
}

function isScratch(around: Surroundings, path: string): boolean {
  const folder = [...around.scratch, '/var/tmp', '/private/tmp'].find((each) => below(each, path) !== undefined);
  // A home folder may lie in the temporary one, and the other way round.
  return folder !== undefined && (below(around.home, path) === undefined || below(around.home, folder) !== undefined);
}

function zoneElsewhere(rules: ActionRules, around: Surroundings, path: string): Zone {
  const whole = path.replace(EVERYTHING, '') || (isAnchored(path) ? '/' : '.');
  if (whole === '/' || whole.replace(HOME, '').replace(/^\/$/, '') === '') return 'root-or-home';
  const isDisposable = isAnchored(path)
    ? TEMPORARY.test(path) || isScratch(around, path) || matchesPlace(around, kindNamed(rules, HARMLESS).paths, path)
    : isByProduct(rules, path);
  return isDisposable ? 'disposable' : 'outside';
}

function zoneOf(rules: ActionRules, around: Surroundings, path: string, leftProject: boolean): Zone {
  const { project, home } = around;
  const whole = path.replace(EVERYTHING, '') || '/';
  if (whole !== project && (ANY_ROOT_OR_HOME.test(whole) || whole === home)) return 'root-or-home';
  if (below(whole, project) !== undefined) return whole === home ? 'root-or-home' : 'project';
  const inner = below(project, path);
  if (inner !== undefined) {
    if (GIT_HISTORY.test(inner.replace(EVERYTHING, '')) || (inner[0] === '.' && matchesName(inner, '.git')))
      return 'project';
    if (inner.startsWith('.git/') || isByProduct(rules, inner)) return 'disposable';
    return UNRESOLVED.test(inner.split('/')[0] ?? '') ? 'unknown' : 'inside';
  }
  // What lies beside a project is someone's work, even where the project itself is in a temporary folder.
  if (isScratch(around, path) && !leftProject) return 'disposable';
  if (matchesPlace(around, kindNamed(rules, HARMLESS).paths, path)) return 'disposable';
  if (!UNRESOLVED.test(path[0] ?? '')) return 'outside';
  return isByProduct(rules, path.split('/').at(-1) ?? '') ? 'disposable' : 'unknown';
}

/** A link at the end of a path is removed itself, unless a slash follows it. */
function throughLinks({ disk }: Surroundings, path: string, typed: string): string {
  if (!disk || !/^(\/|\w:)/.test(path)) return path;
  const cut = typed.endsWith('/') ? path.length : path.lastIndexOf('/');
  return cut > 0 ? inFolder('', disk.realPath(path.slice(0, cut)) + path.slice(cut)) : path;
}

/** Where a path that a command names really leads. */
export function resolveTarget(rules: ActionRules, around: Surroundings, site: CommandSite, typed: string): Target {
  const named = inFolder(site.folder, typed);
  if (site.host) return { zone: zoneElsewhere(rules, around, named), path: named || '.' };
  const path = throughLinks(around, absolutePath(around, named), typed);
  const leftProject = !isAnchored(named) && below(around.project, around.cwd) !== undefined;
  return { zone: zoneOf(rules, around, path, leftProject), path };
}
