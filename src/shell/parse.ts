import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { isDatabaseClient, statementsIn } from './statements.js';
import { isShell, programOf, unwrap } from './wrappers.js';
import { filesWrittenBy } from './writes.js';

/** What a command line does, as far as its text tells. */
export interface CommandLine {
  commands: string[][];
  /** What database clients are asked to run. */
  statements: string[][];
  writes: string[];
  /** Some of it could not be parsed. */
  malformed: boolean;
  /** It nests deeper than is followed, so it could do anything. */
  tooDeep: boolean;
}

interface Walk extends CommandLine {
  /** Where `cd` has led. */
  folder: string;
}

const DEEPEST_WRAPPING = 16;
const DEEPEST_SYNTAX = 100;
const LONGEST_FOLDER = 4096;
const NOT_A_FILE = /^(\/dev\/(null|stdout|stderr|tty|fd\/\d+)|nul|\$null|)$/i;

function inFolder(folder: string, file: string): string {
  return folder === '' || /^([/~$]|\w:)/.test(file) ? file : `${folder}/${file}`;
}

function addWrite(walk: Walk, file: string): void {
  if (!NOT_A_FILE.test(file)) walk.writes.push(inFolder(walk.folder, file));
}

function argvOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))] : [];
}

/** The text that a redirection feeds in. A file counts as the statement that would run it. */
function inputOf(redirect: Redirection): string[] {
  if (redirect.type === 'HereDoc') return [redirect.body.text];
  if (redirect.type === 'HereString') return [redirect.target?.value ?? ''];
  return redirect.operator === '<' ? [`source ${redirect.target?.value}`] : [];
}

/** The text that a command sends down a pipe, where that can be told. */
function outputOf(node: SyntaxNode | undefined): string[] {
  if (node?.type !== 'Command') return [];
  const [program = '', ...args] = argvOf(node).filter((word) => !/^-\w+$/.test(word));
  if (/^(echo|printf)$/.test(program)) return [args.join(' ').replaceAll('\\n', '\n')];
  const files = /^(z?cat|gunzip)$/.test(program) ? args.map((file) => `source ${file}`) : [];
  return [...files, ...node.redirects.flatMap(inputOf)];
}

function addCommand(walk: Walk, argv: string[], inputs: readonly string[], depth: number): void {
  if (argv.length === 0) return;
  if (depth > DEEPEST_WRAPPING) {
    walk.tooDeep = true;
    return;
  }
  const { inner, stays = true } = unwrap(argv) ?? {};
  if (stays) walk.commands.push(argv);
  if (typeof inner === 'string') addScript(walk, inner, inputs, depth + 1);
  else if (inner) for (const command of inner) addCommand(walk, command, inputs, depth + 1);
  else if (isShell(argv) || programOf(argv) === 'ssh')
    for (const input of inputs) addScript(walk, input, [], depth + 1);
  else if (isDatabaseClient(argv)) {
    for (const statement of [...argv.slice(1), ...inputs].flatMap(statementsIn)) walk.statements.push(statement);
  } else if (/^(cd|pushd)$/.test(programOf(argv))) {
    walk.folder = inFolder(walk.folder, argv.slice(1).at(-1) ?? '~').slice(-LONGEST_FOLDER);
  }
  if (stays) for (const file of filesWrittenBy(argv)) addWrite(walk, file);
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

function addScript(walk: Walk, source: string, inputs: readonly string[], depth: number): void {
  walk.tooDeep ||= opensTooMany(source);
  if (walk.tooDeep) return;
  const visit = (node: SyntaxNode, piped: readonly string[], level: number): void => {
    if (walk.tooDeep || level > DEEPEST_SYNTAX) {
      walk.tooDeep = true;
      return;
    }
    const { folder } = walk;
    if (node.type === 'Script' && node.errors?.length) walk.malformed = true;
    if (node.type === 'Command') addCommand(walk, argvOf(node), [...piped, ...node.redirects.flatMap(inputOf)], depth);
    if (node.type === 'Redirect' && node.operator.includes('>')) {
      const target = node.target?.value ?? '';
      if (node.operator !== '>&' || !/^(\d+|-)$/.test(target)) addWrite(walk, target);
    }
    let previous: SyntaxNode | undefined;
    forEachChild(node, (child) => {
      visit(child, node.type === 'Pipeline' && previous ? outputOf(previous) : piped, level + 1);
      previous = child;
    });
    if (node.type === 'Subshell' || (node.type === 'Script' && (depth > 0 || level > 0))) walk.folder = folder;
  };
  visit(parse(source), inputs, 0);
}

export function parseCommandLine(line: string): CommandLine {
  const walk: Walk = { commands: [], statements: [], writes: [], malformed: false, tooDeep: false, folder: '' };
  addScript(walk, line, [], 0);
  return walk;
}
