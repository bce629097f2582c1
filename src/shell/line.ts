import { effectsOf, inlineCodeOf } from './inline.js';
import type { Known } from './known.js';
import { inFolder, UNKNOWN } from './paths.js';
import type { Feed } from './pipes.js';
import { scriptFileOf } from './script-files.js';
import { bodiesOf, type ProjectFiles, type TaskRun, taskRunOf } from './scripts.js';
import { isDatabaseClient, statementsGiven } from './statements.js';
import { operandsOf, programOf, setVariable } from './words.js';
import { isShell, unwrap } from './wrappers.js';
import { filesWrittenBy } from './writes.js';

/** Where a command runs. */
export interface CommandSite {
  /** From the folder that the line starts in. */
  folder: string;
  /** Another machine, or a container. */
  host?: string;
  /** The variables and the wrappers' words that it is run with, a line each. */
  settings: string;
  /** The package script, Make target or script file that holds it. */
  script?: string;
}

/** One simple command, with its wrappers taken off and its variables filled in. */
export interface Invocation extends CommandSite {
  argv: string[];
  fed: Feed;
  /** What it is asked to run in a database. */
  statements: string[][];
  run?: TaskRun;
}

/** What a command line does, as far as its text tells. */
export interface CommandLine {
  invocations: Invocation[];
  /** The files that the line itself writes or deletes on this machine. */
  writes: string[];
  /** The files whose content a `>` replaces. */
  replaced: (CommandSite & { file: string })[];
  /** Some of it could not be parsed. */
  malformed: boolean;
  /** It nests deeper or repeats more often than is followed, so it could do anything. */
  tooDeep: boolean;
}

/** The state of one shell. */
export interface Scope extends CommandSite, Known {
  /** For `cd -` and `popd`. */
  previous: string;
  pushed?: { folder: string; under: Scope['pushed'] };
  depth: number;
}

export interface Walk extends CommandLine {
  files?: ProjectFiles;
  /** The scripts that have been read, so that one which runs itself ends. */
  scripts: Set<string>;
  addScript(scope: Scope, source: string, fed: Feed): void;
}

const DEEPEST_WRAPPING = 16;
const NOT_A_FILE = /^(\/dev\/(null|stdout|stderr|tty|fd\/\d+)|nul|\$null|)$/i;

export function subshellOf(scope: Scope, changes: Partial<Scope> = {}): Scope {
  return { ...scope, variables: Object.create(scope.variables), ...changes };
}

function siteOf({ folder, host, settings, script }: Scope): CommandSite {
  return { folder, host, settings, script };
}

export function addWrite(walk: Walk, scope: Scope, file: string, replaces = false): void {
  if (NOT_A_FILE.test(file)) return;
  if (!scope.host && !scope.script) walk.writes.push(inFolder(scope.folder, file) || '.');
  if (replaces) walk.replaced.push({ ...siteOf(scope), file });
}

function changeFolder(scope: Scope, program: string, args: readonly string[]): void {
  const { folder } = scope;
  const to = args.findLast((word) => !/^(-\w+|--|\/d)$/.test(word)) ?? '~';
  if (program === 'pushd') scope.pushed = { folder, under: scope.pushed };
  if (program === 'popd') [scope.folder, scope.pushed] = [scope.pushed?.folder ?? folder, scope.pushed?.under];
  else scope.folder = to === '-' || to === '$OLDPWD' ? scope.previous : inFolder(folder, to);
  scope.previous = folder;
}

/** What a builtin changes in its own shell. */
function followBuiltin(scope: Scope, argv: readonly string[], fed: Feed): void {
  const program = programOf(argv);
  const args = argv.slice(1);
  if (/^(cd|pushd|popd|set-location)$/.test(program)) changeFolder(scope, program, args);
  else if (/^(source|\.)$/.test(argv[0] ?? '')) scope.settings += `${argv.join(' ')}\n`;
  else if (program === 'unset') for (const name of operandsOf(args)) setVariable(scope, name, '');
  else if (program === 'read') {
    const [only = UNKNOWN, more] = fed.names;
    for (const name of operandsOf(args)) setVariable(scope, name, more ? UNKNOWN : only);
  } else if (/^(export|local|declare|readonly)$/.test(program)) {
    for (const [name = '', ...value] of operandsOf(args).map((word) => word.split('='))) {
      if (value.length > 0) setVariable(scope, name, value.join('='));
      scope.settings += `${name}=${scope.variables[name]}\n`;
    }
  }
}

function addScriptBodies(walk: Walk, scope: Scope, { argv, run }: Invocation, fed: Feed): void {
  if (!walk.files || scope.host || argv.includes('-n') || argv.includes('--just-print')) return;
  const bodies = run ? bodiesOf(run, scope.folder, walk.files) : scriptFileOf(argv, scope.folder, walk.files);
  for (const { name, line, folder } of bodies) {
    const key = JSON.stringify([folder, line, scope.script ? '' : scope.settings]);
    if (walk.scripts.has(key)) continue;
    walk.scripts.add(key);
    walk.addScript(subshellOf(scope, { folder, script: name, depth: scope.depth + 1 }), line, fed);
  }
}

/** Follows a command into the code that it is given: a script's body, inline code, or what a shell is fed. */
function addCodeOf(walk: Walk, scope: Scope, invocation: Invocation): void {
  const { argv, fed, statements } = invocation;
  const inner = (): Scope => subshellOf(scope, { depth: scope.depth + 1 });
  const unfed = { ...fed, texts: [] };
  if (isShell(argv) && !argv.includes('-n')) for (const text of fed.texts) walk.addScript(inner(), text, unfed);
  if (/^(redis|valkey)-cli$/.test(programOf(argv)))
    for (const line of fed.texts.flatMap((text) => text.split('\n')))
      statements.push(['redis-cli', ...line.split(' ')]);
  if (isDatabaseClient(argv)) {
    const read = (file: string): string | undefined => walk.files?.read(inFolder(scope.folder, file));
    invocation.statements = statementsGiven(argv, fed.texts, read);
  }
  for (const effects of inlineCodeOf(argv, fed.texts).map(effectsOf)) {
    for (const command of effects.commands) addCommand(walk, inner(), command, unfed);
    for (const line of effects.lines) walk.addScript(inner(), line, unfed);
    invocation.statements = invocation.statements.concat(effects.statements);
  }
  addScriptBodies(walk, scope, invocation, unfed);
}

export function addCommand(walk: Walk, scope: Scope, argv: string[], fed: Feed): void {
  if (argv.length === 0) return;
  walk.tooDeep ||= scope.depth > DEEPEST_WRAPPING;
  if (walk.tooDeep) return;
  const wrapped = unwrap(argv, fed);
  if (!wrapped || wrapped.stays) {
    const invocation: Invocation = { argv, fed, statements: [], run: taskRunOf(argv), ...siteOf(scope) };
    walk.invocations.push(invocation);
    for (const file of filesWrittenBy(argv)) addWrite(walk, scope, file);
    if (!wrapped) addCodeOf(walk, scope, invocation);
  }
  if (!wrapped) {
    followBuiltin(scope, argv, fed);
    return;
  }
  const { inner, host = scope.host, folder = '', own = [] } = wrapped;
  const within = subshellOf(scope, {
    host,
    folder: wrapped.host ? '' : inFolder(scope.folder, folder),
    settings: `${scope.settings}${own.join('\n')}\n`,
    depth: scope.depth + 1,
  });
  for (const [name = '', value] of own.map((word) => word.split(/=(.*)/s))) if (value) setVariable(within, name, value);
  if (typeof inner === 'string') walk.addScript(within, inner, fed);
  else for (const command of inner) addCommand(walk, within, command, fed);
  if (/^(eval|builtin|command)$/.test(programOf(argv))) scope.folder = within.folder;
}
