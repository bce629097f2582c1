import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { addCommand, addWrite, type CommandLine, type Scope, subshellOf, type Walk } from './line.js';
import { inFolder, UNKNOWN } from './paths.js';
import { DUMP, type Feed, NO_FEED, outputOf } from './pipes.js';
import type { ProjectFiles } from './scripts.js';
import { fieldsOfWord, setVariable, wordValue } from './words.js';

const DEEPEST_SYNTAX = 100;
/** How many turns of a line's loops are followed one by one. In the rest, the loop's variable is unknown. */
const MOST_TURNS = 500;
/** Sent to a file, its output empties that file. */
const PRINTS_NOTHING = /^(:|true|cat \/dev\/null|echo( -n)? ?|printf )?$/;
const WINDOWS_DELETE = /^(remove-item|ri|del|erase|rd)$/i;

interface Visit {
  walk: Walk;
  turns: number;
}

function assignedValue({ value }: Assignment, scope: Scope): string {
  return value.type === 'Word'
    ? wordValue(value, scope)
    : value.elements.map((each) => wordValue(each, scope)).join(' ');
}

function argvOf({ name, args }: Command, scope: Scope): string[] {
  if (!name) return [];
  // To Windows a backslash parts folders, and escapes nothing.
  const isWindows = WINDOWS_DELETE.test(name.text) || (name.text === 'rmdir' && /^\/s$/i.test(args[0]?.text ?? ''));
  return [name, ...args].flatMap((word) => {
    if (word.type !== 'Word') return `${word.name}=${assignedValue(word, scope)}`;
    return isWindows && /^[\w.-]+\\[\w*]/.test(word.text) ? word.text.replaceAll('\\', '/') : fieldsOfWord(word, scope);
  });
}

function withInput(fed: Feed, redirects: readonly Redirection[], scope: Scope): Feed {
  const texts = redirects.flatMap((redirect) => {
    if (redirect.type === 'HereDoc') return redirect.body.text;
    const target = redirect.target ? wordValue(redirect.target, scope) : '';
    if (redirect.type === 'HereString') return target;
    return redirect.operator === '<' ? `source ${target}` : [];
  });
  return texts.length > 0 ? { texts: [...fed.texts, ...texts], names: [UNKNOWN] } : fed;
}

/** The command that does the same as sending this one's output to a file, where that is no ordinary edit. */
function sameAsRedirect(argv: readonly string[], file: string): string[] {
  if (file === '/dev/null') return [];
  const start = argv.slice(0, 4).join(' ');
  if (start.startsWith('git show ') && start.endsWith(`:${file}`)) return ['git', 'checkout', '--', file];
  return PRINTS_NOTHING.test(start) ? ['truncate', file] : [];
}

function visitCommand({ walk }: Visit, node: Command, scope: Scope, piped: Feed): Feed {
  const argv = argvOf(node, scope);
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  const own = node.name && assignments.length > 0 ? subshellOf(scope) : scope;
  for (const assignment of assignments) {
    const value = (assignment.append ? (own.variables[assignment.name] ?? '') : '') + assignedValue(assignment, own);
    setVariable(own, assignment.name, value);
    if (node.name) own.settings += `${assignment.name}=${value}\n`;
  }
  const fed = withInput(piped, node.redirects, scope);
  addCommand(walk, own, argv, fed);
  for (const each of node.redirects) {
    if (each.type !== 'Redirect' || each.operator !== '>' || each.descriptor || !each.target) continue;
    addCommand(walk, scope, sameAsRedirect(argv, wordValue(each.target, scope)), fed);
  }
  const output = outputOf(argv, fed);
  // A copy of a database is no change to the project, whatever its file is named.
  if (output.texts.includes(DUMP)) {
    const copies = node.redirects.flatMap((each) =>
      each.type === 'Redirect' && each.target ? inFolder(scope.folder, wordValue(each.target, scope)) : [],
    );
    while (copies.includes(walk.writes.at(-1) ?? '')) walk.writes.pop();
  }
  scope.folder = own.folder;
  return output;
}

function visitLoop(visit: Visit, node: For, scope: Scope, each: (child: SyntaxNode) => void): void {
  for (const word of node.wordlist ?? []) each(word);
  const listed = node.wordlist?.flatMap((word) => fieldsOfWord(word, scope)) ?? [];
  visit.turns += listed.length;
  for (const value of listed.length > 0 && visit.turns <= MOST_TURNS ? listed : [UNKNOWN]) {
    setVariable(scope, node.name.value, value);
    each(node.body);
  }
}

/** Returns what the node sends down a pipe. */
function visitNode(visit: Visit, node: SyntaxNode, outer: Scope, piped: Feed, level: number): Feed {
  const { walk } = visit;
  walk.tooDeep ||= level > DEEPEST_SYNTAX;
  if (walk.tooDeep) return NO_FEED;
  const scope = node.type === 'Subshell' || (node.type === 'Script' && level > 0) ? subshellOf(outer) : outer;
  const fed = node.type === 'Redirected' ? withInput(piped, node.redirects, scope) : piped;
  let output = NO_FEED;
  const each = (child: SyntaxNode): void => {
    output = visitNode(visit, child, scope, fed, level + 1);
  };
  if (node.type === 'Script' && node.errors?.length) walk.malformed = true;
  if (node.type === 'Redirect' && node.operator.includes('>') && node.target) {
    const target = wordValue(node.target, scope);
    if (node.operator !== '>&' || !/^(\d+|-)$/.test(target)) addWrite(walk, scope, target, !/>>|</.test(node.operator));
  }
  if (node.type === 'For') visitLoop(visit, node, scope, each);
  else if (node.type === 'Pipeline' && node.commands.length > 1) {
    output = fed;
    for (const part of node.commands) output = visitNode(visit, part, subshellOf(scope), output, level + 1);
  } else forEachChild(node, each);
  return node.type === 'Command' ? visitCommand(visit, node, scope, fed) : output;
}

/** The parser reads the rest of a line again for each open parenthesis, which takes seconds if thousands are open. */
function opensTooMany(source: string): boolean {
  let open = 0;
  for (const [mark] of source.matchAll(/[()]/g)) {
    open = mark === '(' ? open + 1 : Math.max(0, open - 1);
    if (open > DEEPEST_SYNTAX) return true;
  }
  return false;
}

/** The action rules and the guard read the same line, one after the other. The guard leaves out what scripts hold. */
let latest: { line: string; parsed: CommandLine } | undefined;

/** With `files`, it also follows the project's scripts and Make targets, and reads the SQL files that a client is given. */
export function parseCommandLine(line: string, files?: ProjectFiles): CommandLine {
  if (!files && latest?.line === line) return latest.parsed;
  const walk: Walk = {
    invocations: [],
    writes: [],
    replaced: [],
    malformed: false,
    tooDeep: false,
    files,
    scripts: new Set(),
    addScript(scope, source, fed) {
      walk.tooDeep ||= opensTooMany(source);
      // The backslash of `C:\` would escape the quote or space after it.
      if (!walk.tooDeep) visitNode(visit, parse(source.replace(/\b([A-Z]:)\\(?=["\s]|$)/g, '$1/')), scope, fed, 0);
    },
  };
  const visit: Visit = { walk, turns: 0 };
  walk.addScript(
    { folder: '', previous: UNKNOWN, variables: Object.create(null), settings: '', depth: 0 },
    line,
    NO_FEED,
  );
  latest = { line, parsed: { ...walk, invocations: walk.invocations.filter(({ script }) => !script) } };
  return walk;
}
