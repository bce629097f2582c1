import type { Word, WordPart } from 'unbash';
import type { Known } from './known.js';
import { PROJECT_TOP, UNKNOWN } from './paths.js';

const LONGEST_VALUE = 4096;
const MOST_CHOICES = 64;
const CHOICES = /\{([^{}]*,[^{}]*)\}/;
const WINDOWS_PATH = /^["']?([a-z]:|\.{1,2}|~|\$env:\w+|\$home|%\w+%)\\(?!["' ;])/i;

function variable({ folder, variables }: Known, name: string): string | undefined {
  // The word is later read from the folder of its own command, which a `cd` may have changed.
  return name === 'PWD' ? workingFolder(folder) : variables[name];
}

function workingFolder(folder: string): string {
  return /^([/~$]|\w:)/.test(folder) ? folder : `$PWD/${folder}`.replace(/\/$/, '');
}

/** The few substitutions whose output can be told without running them. */
function outputOf(text: string, { folder }: Known): string {
  const line = text.replace(/^(\$\(|`)\s*|\s*[)`]$/g, '');
  if (/^pwd( -[LP])?$/.test(line)) return workingFolder(folder);
  if (/^mktemp\b/.test(line)) return '$TMPDIR/mktemp';
  if (line === 'git rev-parse --show-toplevel') return PROJECT_TOP;
  return /^git (branch --show-current|(rev-parse --abbrev-ref|symbolic-ref --short) HEAD)$/.test(line) ? 'HEAD' : text;
}

function partValue(part: WordPart, known: Known): string {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => partValue(inner, known)).join('');
    case 'SimpleExpansion':
      return variable(known, part.text.slice(1)) ?? part.text;
    case 'ParameterExpansion': {
      const { operation, parameter, prefix, index } = part;
      const keepsValue = !operation || (operation.type === 'Default' && !operation.operator.includes('+'));
      if (prefix || (index && index.text !== '@') || !keepsValue) return part.text;
      const hasFallback = operation?.type === 'Default' && /[-=]/.test(operation.operator);
      const fallback = hasFallback && !/^(HOME|TMPDIR)$/.test(parameter) ? wordValue(operation.operand, known) : '';
      const value = variable(known, parameter);
      return value || fallback || (value ?? `$${parameter}`);
    }
    case 'CommandExpansion':
      return outputOf(part.text, known);
    default:
      return 'value' in part ? part.value : part.text;
  }
}

/** A word with the variables that the line has set filled in. The others stay as they were typed. */
export function wordValue(word: Word, known: Known): string {
  if (WINDOWS_PATH.test(word.text)) return word.text.replace(/["']/g, '').replaceAll('\\', '/');
  if (!/[$`]/.test(word.text)) return word.value;
  return word.parts?.map((part) => partValue(part, known)).join('') ?? word.value;
}

function withChoices(text: string): string[] {
  const texts = [text];
  for (let at = 0; at < texts.length && texts.length <= MOST_CHOICES; ) {
    const each = texts[at] as string;
    const group = CHOICES.exec(each);
    if (group) texts.splice(at, 1, ...(group[1] ?? '').split(',').map((choice) => each.replace(CHOICES, () => choice)));
    else at++;
  }
  return texts;
}

/** The arguments that one word becomes: `{a,b}` is two, and so is a bare variable that holds two. */
export function fieldsOfWord(word: Word, known: Known): string[] {
  const value = wordValue(word, known);
  if (/^(\$\w+|\$\{\w+\}|"?\$\{\w+\[@\]\}"?)$/.test(word.text)) return value.split(/\s+/).filter(Boolean);
  const hasChoices = word.text.includes('{') && word.parts?.some(({ type }) => type === 'BraceExpansion');
  return hasChoices ? withChoices(value) : [value];
}

export function setVariable({ variables }: Known, name: string, value: string): void {
  variables[name] = value.length > LONGEST_VALUE ? UNKNOWN : value;
}

export function operandsOf(args: readonly string[]): string[] {
  return args.filter((word) => !word.startsWith('-'));
}

/** The values of an option, given as `--name value` or `--name=value`. */
export function valuesOf(args: readonly string[], option: RegExp): string[] {
  return args.flatMap((word, index) => {
    const [name = '', ...value] = word.split('=');
    return option.test(name) ? (value.length > 0 ? [value.join('=')] : args.slice(index + 1, index + 2)) : [];
  });
}

/** The arguments that are neither an option nor the value of one that matches `valued`. */
export function positionalsOf(args: readonly string[], valued: RegExp): string[] {
  return args.filter((word, index) => !word.startsWith('-') && !valued.test(args[index - 1] ?? ''));
}

/** A command's name as rules spell it: no folder, version or Windows extension. */
export function programOf(argv: readonly string[]): string {
  const program = argv[0] ?? '';
  // Every rule asks this of every command, and most names are already plain.
  if (/^[a-z\d-]*$/.test(program)) return program;
  const name = program.slice(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd|bat)$|(?<=.)@[^@]*$/, '');
}
