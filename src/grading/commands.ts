import { narrowTable, readTable } from '../patterns/table.js';
import { matchesName } from '../patterns/wildcard.js';
import { matchesArguments } from '../shell/match.js';
import { type CommandLine, parseCommandLine } from '../shell/parse.js';
import { programOf } from '../shell/wrappers.js';
import { type GradingRules, oncePerRules, type Sense } from './rules.js';
import type { Hit } from './task.js';

export interface CommandInspection {
  /** Each simple command, with wrappers such as sudo, env, npx and bash -c taken off. */
  commands: string[][];
  /** The files that it writes or deletes, from the folder that it starts in. */
  writes: string[];
  /** Every part is known to change nothing. */
  readOnly: boolean;
}

interface CommandRule {
  term: string;
  sense: Sense;
}

/** These run the script or module that they are given, which the rules then see as the program. */
const INTERPRETER = /^(python[\d.]*|py|node|tsx|ts-node|php|ruby|(ba|z)?sh|source|\.|pwsh|yarn|pnpm|bun)$/;
const REHEARSAL = /^(--help|--dry-?run(=(client|server|true))?|-whatif)$/;

/** The rules whose program is a pattern, and so cannot be looked up by name. */
const wildRulesOf = oncePerRules(({ commands }) => readTable(commands.match(/^[^ \t\n*]*\*.*\n/gm)?.join('') ?? ''));

function rulesForProgram(rules: GradingRules, argv: readonly string[]): CommandRule[] {
  const program = programOf(argv);
  const args = argv.slice(1).map((arg) => arg.toLowerCase());
  const named = readTable(narrowTable(rules.commands, `${program}\t`) + narrowTable(rules.commands, `${program} `));
  return [...named, ...wildRulesOf(rules)].flatMap((row) => {
    const [name = '', ...pattern] = row.key.split(' ');
    const sense = rules.senses[row.sense] as Sense;
    const vouches = sense.list === 'readOnlyCommands';
    return matchesName(name, program) && matchesArguments(pattern, args, vouches) ? { term: row.term, sense } : [];
  });
}

function rulesMatching(rules: GradingRules, argv: readonly string[]): CommandRule[] {
  const script = INTERPRETER.test(programOf(argv)) ? argv.findIndex((word, at) => at > 0 && !word.startsWith('-')) : -1;
  const ofScript = script > 0 ? rulesForProgram(rules, argv.slice(script)).filter(({ sense }) => sense.tier) : [];
  const matching = [...rulesForProgram(rules, argv), ...ofScript];
  const isRehearsal = argv.some((word) => REHEARSAL.test(word.toLowerCase()));
  return isRehearsal ? matching.filter(({ sense }) => !sense.tier) : matching;
}

function isReadOnly(rules: GradingRules, { commands, writes, malformed, tooDeep }: CommandLine): boolean {
  const onlyReads = (argv: readonly string[]): boolean => {
    const isInstalled = /^((\/usr(\/local)?)?\/bin\/)?[^/\\]+$/.test(argv[0] ?? '');
    const matching = rulesMatching(rules, argv);
    return isInstalled && matching.length > 0 && matching.every(({ sense }) => sense.list === 'readOnlyCommands');
  };
  return !malformed && !tooDeep && writes.length === 0 && commands.every(onlyReads);
}

export function inspectCommand(rules: GradingRules, command: string): CommandInspection {
  const line = parseCommandLine(command);
  return { commands: line.commands, writes: line.writes, readOnly: isReadOnly(rules, line) };
}

/** The heaviest rule that a command line matches, as a hit, and the files that it writes. */
export function findCommandHits(rules: GradingRules, command: string): { hits: Hit[]; writes: string[] } {
  const { commands, statements, writes, tooDeep } = parseCommandLine(command);
  const span = { text: command, start: 0, end: command.length };
  if (tooDeep)
    return {
      hits: [{ ...span, tier: 'T3', kind: 'command', rule: 'nested too deeply to read', pack: 'commands' }],
      writes,
    };
  let best: Hit | undefined;
  for (const { term, sense } of [...commands, ...statements].flatMap((argv) => rulesMatching(rules, argv))) {
    const { tier, pack } = sense;
    if (tier && tier > (best?.tier ?? 'T0')) best = { ...span, tier, kind: 'command', rule: term, pack };
  }
  return { hits: best ? [best] : [], writes };
}
