import { UNKNOWN } from './paths.js';
import { statementsIn } from './statements.js';
import { operandsOf, programOf, valuesOf } from './words.js';

/** What a few lines of Python, JavaScript, Ruby, Perl or PHP plainly do. */
export interface InlineEffects {
  /** Their deletes, of files or over HTTP, and the programs that they start, as commands. */
  commands: string[][];
  lines: string[];
  /** Their SQL, and each method that they call, such as `User.objects.all.delete`. */
  statements: string[][];
}

const INTERPRETER = /^(python[\d.]*|py|node|bun|deno|tsx|ts-node|ruby|perl|php|(gitlab-)?rails)$/;
const CODE_OPTION = /^(-[a-zA-Z]?[cer]|-p|--eval|--command|--execute|eval|runner)$/;
const TEXT_OR_COMMENT =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`(?:\\.|[^`\\])*`?|(?<!\S)(?:#|\/\/) .*/g;
/** Each text is replaced by its number between these marks, so that code inside a text is not taken for a call. */
const TEXT = /«(\d+)»/g;
const CALL = /(?<![\w$])([\w$]+) ?(?:\(|(?=«))(?=((?:[^()\n]|\([^()\n]{0,200}\)){0,400}))/g;
const METHOD_CHAIN = /(?<![\w$.])[\w$]+(?:(?:\([^()\n]{0,200}\))?(?:\.|::|->)[\w$]+){1,12}(\(\s*\)|\()?/g;
const DELETES_TREE = /^(rmtree|remove_tree|rm_rf?|remove_dir|rimraf(Sync)?|(remove|emptyDir)Sync)$/;
const DELETES = /^(rm|rmdir|unlink)(Sync)?$/;
const STARTS = /^(system|popen|run|call|check_(call|output)|Popen|(exec|execFile|spawn)(Sync)?|shell_exec)$/;
const QUERIES = /^(execute\w*|exec|query|run|raw|sql|text|statement|unsafe|prepare|\$(execute|query)Raw\w*)$/;

/** The code that an interpreter is given on its command line or fed. */
export function inlineCodeOf(argv: readonly string[], texts: readonly string[]): string[] {
  if (!INTERPRETER.test(programOf(argv))) return [];
  const readsInput = operandsOf(argv.slice(1)).length === 0 || /^(-|shell|console|tinker)$/.test(argv.at(-1) ?? '');
  return [...valuesOf(argv.slice(1), CODE_OPTION), ...(readsInput || argv[1] === '-' ? texts : [])];
}

export function effectsOf(source: string): InlineEffects {
  const texts: string[] = [];
  const code = source.replace(TEXT_OR_COMMENT, (typed) =>
    /^[#/]/.test(typed) ? '' : `«${texts.push(typed.replace(/^("""|'''|.)([\s\S]*)\1$/, '$2')) - 1}»`,
  );
  const textsIn = (part: string): string[] => [...part.matchAll(TEXT)].map(([, at]) => texts[Number(at)] as string);
  const assigned = new Map([...code.matchAll(/\b(\w+) *= *([^=;\n][^;\n]{0,200})/g)].map(([, name, to]) => [name, to]));
  const pathIn = (args: string): string => {
    const first = args.replace(/, *(\{|\w+ *=).*/, '').trim();
    const expression = assigned.get(first) ?? first;
    if (/te?mp_?dir|mkdtemp/i.test(expression)) return '$TMPDIR/temporary';
    const parts = textsIn(expression).filter((text) => text !== 'os' && text !== 'path');
    if (/\bhome(dir)?\b|\bHOME\b/.test(expression) || parts[0] === 'HOME')
      return ['~', ...parts.filter((text) => text !== 'HOME')].join('/');
    return parts.join('/') || UNKNOWN;
  };

  const effects: InlineEffects = { commands: [], lines: [], statements: [] };
  for (const [, name = '', args = ''] of code.replaceAll('os.remove(', 'unlink(').matchAll(CALL)) {
    const given = textsIn(assigned.get(args.trim()) ?? args);
    const isTree = DELETES_TREE.test(name) || (DELETES.test(name) && /\brecursive\b/.test(args));
    if (isTree || (DELETES.test(name) && given.length > 0))
      effects.commands.push(['rm', isTree ? '-r' : '-f', pathIn(args)]);
    if (STARTS.test(name) && args.includes('[')) effects.commands.push(given);
    else if (STARTS.test(name)) effects.lines.push(...given.slice(0, 1));
    const url = given.find((text) => /^https?:/.test(text));
    if (url && (name === 'delete' || given.includes('DELETE'))) effects.commands.push(['curl', '-X', 'DELETE', url]);
    if (QUERIES.test(name)) effects.statements.push(...given.slice(0, 1).flatMap(statementsIn));
  }
  for (const [chain, opening] of code.matchAll(METHOD_CHAIN)) {
    const method = chain.replace(/\([^()]*\)|\($/g, '').replace(/::|->/g, '.');
    // With arguments, these change a data frame or a file.
    if (opening !== '(' || !/\.(drop|truncate|remove)$/.test(method)) effects.statements.push([method]);
  }
  return effects;
}
