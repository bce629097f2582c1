import type { CommandLine, CommandSite, Invocation } from '../shell/line.js';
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
import { type Context, replacement } from './files.js';
import { branchEntered, gitCommandOf } from './git.js';
import { absolutePath } from './places.js';
import { defaultDeploys } from './pushes.js';
import { type ActionRules, kindNamed, strictness } from './rules.js';
import { sightTool } from './tools.js';

/** The call that an action was seen in: as a person is shown it, and all that decides what it does. */
interface Origin {
  shown: string;
  site?: CommandSite;
  identity: unknown;
}

const LONGEST_TARGET = 200;
const MOST_ACTIONS = 500;
const SECRET = /(?<=:\/\/[^\s:/]*:)[^\s@]+(?=@)|(?<=(?:bearer |(?:token|secret|password|key)\w*"?[=:] ?"?))[^\s"]+/gi;
const CHOOSES_TARGET = /^\w*(URL|URI|HOST|ENV|DATABASE|PROFILE|CONTEXT|WORKSPACE|STAGE)=/;
/** These choose what the commands after them act on. */
const SWITCHES_TARGET = /^(use-context|set-context|select|switch|link|use|login|set|kubectx|kubens)$/;

/** On one line, with no password, and with no control character that a terminal would obey. */
function printable(text: string): string {
  const line = text
    .slice(0, LONGEST_TARGET * 4)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .replace(SECRET, '***');
  return line.length > LONGEST_TARGET ? `${line.slice(0, LONGEST_TARGET)}…` : line.trim();
}

function whereabouts({ host, script, settings = '' }: Partial<CommandSite> = {}): string {
  const chosen = settings.split('\n').filter((setting) => CHOOSES_TARGET.test(setting));
  const parts = [host && `on ${host}`, script && `in the script "${script}"`, chosen.length > 0 && `with ${chosen}`];
  return parts.map((part) => (part ? `, ${printable(part)}` : '')).join('');
}

/** Work that cannot be copied first is a loss like any other. */
export function unsaved(action: JudgedAction, cause: string): JudgedAction {
  return { ...action, rule: 'ask', asks: true, tier: 'T3', harm: `${action.harm} No copy can be kept: ${cause}.` };
}

function actionOf({ rules, around }: Context, sighting: Sighting, origin: Origin): JudgedAction {
  const { kind, target, entry } = sighting;
  const { rule, harm, confirm = false, review = false, tier } = kindNamed(rules, kind);
  const asks = rule === 'ask' || (rule === 'ship' && confirm);
  const shown = printable(target ?? origin.shown) + whereabouts(origin.site);
  // An entry does not say what its command discards, so all the project's uncommitted work is at risk.
  const mayLoseAll = rule === 'save' && entry && !origin.site?.host;
  const atRisk = mayLoseAll ? { folder: around.project, loss: { tracked: ['.'], untracked: ['.'] } } : sighting.atRisk;
  const action: JudgedAction = {
    command: printable(origin.shown),
    ...{ rule, kind, asks, review, atRisk, target: shown, harm: `This ${harm}: ${shown}.` },
    tier: asks || rule === 'deny' ? 'T3' : (tier ?? 'T1'),
    term: entry?.term ?? kind,
    pack: entry?.sense.pack ?? 'commands',
    identity: JSON.stringify([kind, target, origin.identity]),
  };
  return rule === 'save' && !atRisk ? unsaved(action, 'the files are not within reach of the guard') : action;
}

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

/** The actions of a line that is already parsed, in the order that it runs them. */
export function actionsOfLine(context: Context, command: string, line: CommandLine): JudgedAction[] {
  const { rules, around } = context;
  const entered = new Map<string, string>();
  const switches: string[][] = [];
  let seen = 0;
  // Past the limit the line is asked about as a whole, but what is never allowed stays denied.
  const actionsOf = (sightings: Sighting[], origin: () => Origin): JudgedAction[] =>
    sightings
      .filter(({ kind }) => ++seen <= MOST_ACTIONS || kindNamed(rules, kind).rule === 'deny')
      .map((each) => actionOf(context, each, origin()));
  const actions = line.invocations.flatMap((invocation) => {
    const repository = (folder = invocation.folder): Repository => {
      const found = invocation.host ? undefined : around.disk?.repository(absolutePath(around, folder));
      return { remotes: {}, ...found, branch: entered.get(folder) ?? found?.branch };
    };
    const sightings = withDeployingMerge(rules, sightCommand(context, invocation, repository), repository);
    const found = actionsOf(sightings, () => originOf(context, invocation, command, switches));
    const git = gitCommandOf(invocation);
    const branch = git && branchEntered(git);
    if (branch) entered.set(git.folder, branch);
    if (!git && invocation.argv.slice(0, 3).some((word) => SWITCHES_TARGET.test(word))) switches.push(invocation.argv);
    return found;
  });
  const whole = { shown: command, identity: [command, around.cwd] };
  const replaced = line.replaced.flatMap((site) =>
    actionsOf(replacement(context, site, site.file), () => ({ ...whole, site })),
  );
  const unread = line.tooDeep || seen > MOST_ACTIONS ? [actionOf(context, { kind: 'unreadable' }, whole)] : [];
  return [...actions, ...replaced, ...unread].filter(({ rule }) => rule !== 'pass');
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
