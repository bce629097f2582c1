import { ANYWHERE, type Surroundings } from '../actions/action.js';
import { isRehearsal, readingsOf } from '../actions/commands.js';
import { entriesMatching } from '../actions/entries.js';
import { actionsOfLine, filesOf } from '../actions/judge.js';
import { isByProduct } from '../actions/places.js';
import type { CommandLine, Invocation } from '../shell/line.js';
import { parseCommandLine } from '../shell/parse.js';
import { filesWrittenBy } from '../shell/writes.js';
import { higherTier, type Tier } from '../tiers.js';
import type { GradingRules } from './rules.js';
import type { Hit } from './task.js';

export interface CommandInspection {
  /** Each simple command, with wrappers such as sudo, env, npx and bash -c taken off. */
  commands: string[][];
  /** The files that it writes or deletes, from the folder that it starts in. */
  writes: string[];
  /** Every part is known to change nothing. */
  readOnly: boolean;
}

const INSTALLED = /^((\/usr(\/local)?)?\/bin\/)?[^/\\]+$/;
const TEMPORARY = /^(\/tmp|\$TMPDIR)\//;

/** Whether a simple command is known to change nothing. */
export function onlyReads(rules: GradingRules, argv: readonly string[]): boolean {
  const matching = entriesMatching(rules, argv).filter(({ sense }) => sense.action !== 'harmless');
  const isListed = matching.length > 0 && matching.every(({ sense }) => sense.list === 'readOnlyCommands');
  return isListed && INSTALLED.test(argv[0] ?? '') && filesWrittenBy(argv).length === 0;
}

function writesOf({ writes }: CommandLine): string[] {
  return writes.map((path) => path.replace(/^\$PWD\//, ''));
}

export function inspectCommand(rules: GradingRules, command: string): CommandInspection {
  const line = parseCommandLine(command);
  const { invocations, writes, malformed, tooDeep } = line;
  const commands = invocations.map(({ argv }) => argv);
  const readOnly = !malformed && !tooDeep && writes.length === 0 && commands.every((argv) => onlyReads(rules, argv));
  return { commands, writes: writesOf(line), readOnly };
}

type Weight = Pick<Hit, 'tier' | 'rule' | 'pack'>;

/** The entries that give a command a tier without making it an action. */
function listedWeights(rules: GradingRules, invocation: Invocation): Weight[] {
  if (isRehearsal(invocation)) return [];
  return [...readingsOf(invocation), ...invocation.statements]
    .flatMap((argv) => entriesMatching(rules, argv))
    .flatMap(({ term, sense: { tier, pack, action } }) => (tier && !action ? { tier, rule: term, pack } : []));
}

/** The heaviest action or entry that a command line matches, as a hit, and the files of the work that it writes. */
export function findCommandHits(
  rules: GradingRules,
  command: string,
  around: Surroundings = ANYWHERE,
): { hits: Hit[]; writes: string[] } {
  const line = parseCommandLine(command, filesOf(around));
  const actions = actionsOfLine({ rules, around }, command, line);
  const weights: Weight[] = [
    ...actions.map(({ tier, term, pack }) => ({ tier, rule: term, pack })),
    ...line.invocations.flatMap((invocation) => listedWeights(rules, invocation)),
  ];
  const highest = weights.reduce<Tier>((top, { tier }) => higherTier(top, tier), 'T0');
  const best = weights.find(({ tier }) => tier === highest);
  const hits: Hit[] = best ? [{ text: command, start: 0, end: command.length, kind: 'command', ...best }] : [];
  return { hits, writes: writesOf(line).filter((path) => !TEMPORARY.test(path) && !isByProduct(rules, path)) };
}
