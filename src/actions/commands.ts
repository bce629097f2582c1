import type { Invocation } from '../shell/line.js';
import { hasOption } from '../shell/match.js';
import { programOf } from '../shell/words.js';
import type { Repository, Sighting } from './action.js';
import { impliedObjects, isThrowaway } from './databases.js';
import { type CommandEntry, entriesMatching, isLocalProgram } from './entries.js';
import { type Context, sightFiles } from './files.js';
import { gitCommandOf, sightDiscard } from './git.js';
import { sightPush } from './pushes.js';
import { requestOf, sightRequest, statementsSent } from './requests.js';
import { type ActionRules, kindNamed } from './rules.js';
import { commandWords, sightWords } from './shapes.js';

/** These run the script or module that they are given, which the rules then see as the program. */
const INTERPRETER = /^(python[\d.]*|py|node|tsx|ts-node|php|ruby|perl|(ba|z)?sh|source|\.|pwsh|powershell|sail)$/;
const RUNS_NO_SCRIPT = /^(-[nce]|--(check|eval|test))$/;
const REHEARSAL =
  /^(--?help|--(preview|validate)-only|--dry([-_]?run)?(=(client|server|true))?|--(no-?op|pretend|simulate)|--?what-?if)$/i;
const OWN_PROGRAM = /tiergate[\\/]dist[\\/]cli\.cjs$/;

/** The command as the rules see it: by itself, and as each script or task that it starts. */
export function readingsOf({ argv, run }: Pick<Invocation, 'argv' | 'run'>): string[][] {
  const readings = [argv, ...(run?.names.map((name) => [name, ...run.args]) ?? [])];
  return readings.flatMap((words) => {
    const at = INTERPRETER.test(programOf(words)) ? words.findIndex((word, index) => index > 0 && word[0] !== '-') : -1;
    if (at < 0 || words.slice(1, at).some((word) => RUNS_NO_SCRIPT.test(word))) return [words];
    return [words, [OWN_PROGRAM.test(words[at] ?? '') ? 'tiergate' : (words[at] as string), ...words.slice(at + 1)]];
  });
}

/** A dry run, or a call for help. */
export function isRehearsal({ argv, run }: Pick<Invocation, 'argv' | 'run'>): boolean {
  const program = programOf(argv);
  if (/^(g?make|just|rsync|rclone)$/.test(program) && hasOption(argv, '-n')) return true;
  if (!run && ((argv.length > 2 && argv.at(-1) === '-h') || (argv.length === 2 && /^--?version$/.test(argv[1] ?? ''))))
    return true;
  // npm keeps an option before `--` from the script. For a plain command, what follows `--` is no option.
  const ofTask = run && (program === 'npm' ? run.args : argv);
  const options = ofTask ?? (argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv);
  return options.some((word) => REHEARSAL.test(word));
}

function sightingsOf(entries: readonly CommandEntry[]): Sighting[] {
  return entries.flatMap((entry) => (entry.sense.action ? { kind: entry.sense.action, entry } : []));
}

/** By the entries that name it. Only a command that none names is read by its words. */
export function sightNamed(rules: ActionRules, argv: readonly string[], words?: () => string[]): Sighting[] {
  const entries = entriesMatching(rules, argv);
  const isKnown = entries.some(({ sense }) => sense.action || sense.position || sense.list === 'readOnlyCommands');
  if (isKnown || !words) return sightingsOf(entries);
  return sightWords(rules, words());
}

function sightReadings(rules: ActionRules, invocation: Invocation): Sighting[] {
  return readingsOf(invocation).flatMap((argv, index) => {
    const isRunner = index === 0 && invocation.run !== undefined;
    const isSilent = isRunner || isLocalProgram(rules, argv) || /\.(test|spec)\.\w+$/.test(argv[0] ?? '');
    return sightNamed(
      rules,
      argv,
      isSilent ? undefined : () => [...commandWords(rules, argv), ...impliedObjects(invocation)],
    );
  });
}

/**
 * An entry under `pass` is an exception. A built-in one holds against the built-in rules, and a team's against those
 * too, but none holds against a denial or against another entry of the team's.
 */
export function withoutExceptions(rules: ActionRules, sightings: readonly Sighting[]): Sighting[] {
  const ruleOf = ({ kind }: Sighting): string => kindNamed(rules, kind).rule;
  const isExcepted = sightings.some((each) => each.entry && ruleOf(each) === 'pass');
  return sightings.filter(
    (each) => ruleOf(each) !== 'pass' && (!isExcepted || ruleOf(each) === 'deny' || each.entry?.sense.position),
  );
}

/** All that one simple command does. `repository` gives the state of git in a folder when the command runs. */
export function sightCommand(
  context: Context,
  invocation: Invocation,
  repository: (folder: string) => Repository | undefined,
): Sighting[] {
  const { rules } = context;
  if (isRehearsal(invocation)) return [];
  const git = gitCommandOf(invocation);
  const request = requestOf(invocation);
  const statements = [...invocation.statements, ...(request ? statementsSent(request) : [])];
  const sightings = [
    ...sightReadings(rules, invocation),
    ...statements.flatMap((statement) => sightNamed(rules, statement)),
    ...sightFiles(context, invocation),
    ...(git ? sightDiscard(context, invocation, git) : []),
    ...(git?.name === 'push' ? sightPush(rules, repository(git.folder), git) : []),
    ...(request ? sightRequest(rules, request) : []),
  ];
  return withoutExceptions(rules, sightings).filter(
    ({ kind, entry }) => entry?.sense.position || !isThrowaway(context, invocation, kind),
  );
}
