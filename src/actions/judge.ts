import type { CommandLine, Invocation } from '../shell/line.js';
import { parseCommandLine } from '../shell/parse.js';
import type { ProjectFiles } from '../shell/scripts.js';
import {
  ANYWHERE,
  type JudgedAction,
  type JudgedCall,
  type Repository,
  type Sighting,
  type Surroundings,
} from './action.js';
import { sightCommand } from './commands.js';
import { actionOf, type Origin } from './describe.js';
import { type Context, replacement } from './files.js';
import { LineHistory } from './history.js';
import { absolutePath } from './places.js';
import { defaultDeploys } from './pushes.js';
import { type ActionRules, kindNamed, strictness } from './rules.js';
import { sightTool } from './tools.js';

const MOST_ACTIONS = 500;

function withDeployingMerge(
  rules: ActionRules,
  sightings: Sighting[],
  repository: () => Repository | undefined,
): Sighting[] {
  const deploys = sightings.some(({ kind }) => kind === 'merge') && defaultDeploys(rules, repository());
  return deploys ? [...sightings, { kind: 'deploy' }] : sightings;
}

function originOf({ around }: Context, invocation: Invocation, command: string, switches: readonly unknown[]): Origin {
  const { argv, fed, statements, folder, host, settings } = invocation;
  const isOpen = [...argv, folder].some((word) => /[$`]/.test(word));
  const isFedCode = statements.length > 0 && fed.texts.length > 0;
  const shown = [...argv, ...(isFedCode ? ['<', ...fed.texts] : [])].join(' ');
  // What a variable or a pipe supplies is decided by the rest of the line.
  const rest = isOpen || argv.includes('-') ? command : '';
  const identity = [argv, absolutePath(around, folder), host, settings, fed.texts, statements, switches, rest];
  return { shown, site: invocation, identity };
}

/** A script's name says no more than its body, which follows it, where that has an action of the same kind. */
function repeatsBody(
  found: readonly JudgedAction[][],
  invocations: readonly Invocation[],
  at: number,
  kind: string,
): boolean {
  if (invocations[at]?.run?.names.length !== 1 || invocations[at]?.script) return false;
  for (let next = at + 1; invocations[next]?.script; next++)
    if (found[next]?.some((action) => action.kind === kind)) return true;
  return false;
}

/** The actions of a line that is already parsed, in the order that it runs them. */
export function actionsOfLine(context: Context, command: string, line: CommandLine): JudgedAction[] {
  const { rules, around } = context;
  const history = new LineHistory(around);
  let seen = 0;
  // Past the limit the line is asked about as a whole, but what is never allowed stays denied.
  const actionsOf = (sightings: Sighting[], origin: () => Origin): JudgedAction[] =>
    sightings
      .filter(({ kind }) => ++seen <= MOST_ACTIONS || kindNamed(rules, kind).rule === 'deny')
      .map((each) => actionOf(context, history.withMovedWork(each), origin()));
  const found = line.invocations.map((invocation) => {
    const repository = (folder = invocation.folder): Repository => history.repository(invocation, folder);
    const sightings = withDeployingMerge(rules, sightCommand(context, invocation, repository), repository);
    const actions = actionsOf(sightings, () => originOf(context, invocation, command, history.switches));
    history.add(invocation);
    return actions;
  });
  const whole = { shown: command, identity: [command, around.cwd] };
  return [
    ...found.flatMap((actions, at) => actions.filter(({ kind }) => !repeatsBody(found, line.invocations, at, kind))),
    ...line.replaced.flatMap((site) => actionsOf(replacement(context, site, site.file), () => ({ ...whole, site }))),
    ...(line.tooDeep || seen > MOST_ACTIONS ? [actionOf(context, { kind: 'unreadable' }, whole)] : []),
  ].filter(({ rule }) => rule !== 'pass');
}

export function filesOf(around: Surroundings): ProjectFiles | undefined {
  const { disk } = around;
  return (
    disk && {
      read: (file) => disk.read(absolutePath(around, file)),
      list: (folder) => disk.list(absolutePath(around, folder)),
    }
  );
}

function actionsOfCall(context: Context, call: JudgedCall): JudgedAction[] {
  const { rules, around } = context;
  if ('command' in call) return actionsOfLine(context, call.command, parseCommandLine(call.command, filesOf(around)));
  const { tool, input } = call;
  const repository = (): Repository | undefined => around.disk?.repository(around.project);
  return withDeployingMerge(rules, sightTool(context, call, repository), repository).map((each) =>
    actionOf(context, each, { shown: `${tool} ${JSON.stringify(input)}`, identity: [tool, input] }),
  );
}

export function strictestFirst(actions: readonly JudgedAction[]): JudgedAction[] {
  const distinct = new Map(actions.map((action) => [action.identity, action]));
  return [...distinct.values()].sort((a, b) => strictness(b.rule) - strictness(a.rule) || +b.asks - +a.asks);
}

/** The actions in a call that do not simply pass, the strictest first. */
export function judgeCall(rules: ActionRules, call: JudgedCall, around: Surroundings = ANYWHERE): JudgedAction[] {
  return strictestFirst(actionsOfCall({ rules, around }, call));
}
