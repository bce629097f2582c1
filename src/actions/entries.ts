import { narrowTable, type Row, readTable } from '../patterns/table.js';
import { matchesName } from '../patterns/wildcard.js';
import { remembered } from '../remember.js';
import { matchesArguments } from '../shell/match.js';
import { programOf } from '../shell/words.js';
import { type ActionRules, type CommandSense, HARMLESS, kindNamed } from './rules.js';

export interface CommandEntry {
  term: string;
  sense: CommandSense;
}

const wildLines = new WeakMap<ActionRules, string[]>();

/** The entries whose program is a pattern, and so cannot be looked up by name. */
function wildRowsFor(rules: ActionRules, program: string): Row[] {
  const lines = wildLines.get(rules) ?? rules.commands.match(/^[^ \t\n*]*\*.*\n/gm) ?? [];
  wildLines.set(rules, lines);
  // Most are for a method, such as `*.drop`, which no ordinary program can match.
  return readTable((program.includes('.') ? lines : lines.filter((line) => !line.startsWith('*.'))).join(''));
}

/** The entries for one program, each with the first word that its arguments must hold, if that is a plain one. */
const entriesFor = remembered((rules: ActionRules, program) => {
  const named = readTable(narrowTable(rules.commands, `${program}\t`) + narrowTable(rules.commands, `${program} `));
  return [...named, ...wildRowsFor(rules, program)].flatMap(({ key, term, sense }) => {
    const [name = '', ...pattern] = key.split(' ');
    const needs = pattern.find((word) => /^\w[^*]*$/.test(word));
    return matchesName(name, program) ? { term, sense: rules.senses[sense] as CommandSense, pattern, needs } : [];
  });
});

const isLocal = remembered((rules: ActionRules, program) => {
  const { programs = [] } = kindNamed(rules, HARMLESS);
  return programs.includes(program) || programs.some((pattern) => matchesName(pattern, program));
});

/** Whether the program's words and options name no action, as those of grep or a compiler. */
export function isLocalProgram(rules: ActionRules, argv: readonly string[]): boolean {
  return isLocal(rules, programOf(argv));
}

/** The entries of the command table that a command or a statement matches. */
export function entriesMatching(rules: ActionRules, argv: readonly string[]): CommandEntry[] {
  const args = argv.slice(1).map((arg) => arg.toLowerCase());
  const matching: CommandEntry[] = entriesFor(rules, programOf(argv)).filter(({ sense, pattern, needs }) => {
    if (needs !== undefined && !args.includes(needs)) return false;
    const vouches = sense.list === 'readOnlyCommands' || rules.actions[sense.action ?? '']?.rule === 'pass';
    return matchesArguments(pattern, args, vouches);
  });
  const isForAnyTool = ({ term, sense }: CommandEntry): boolean => term.startsWith('* ') && !sense.position;
  const specific = matching.filter((entry) => !isForAnyTool(entry));
  return specific.length > 0 || matching.length === 0 || isLocalProgram(rules, argv) ? specific : matching;
}
