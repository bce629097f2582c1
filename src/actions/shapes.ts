import { programOf } from '../shell/words.js';
import type { Sighting } from './action.js';
import { type ActionKind, type ActionRules, HARMLESS, kindNamed, strictness } from './rules.js';

const MOST_SUBCOMMANDS = 5;
const SUBCOMMAND = /^[a-z][\w:-]{0,60}$/i;

/** The words of a name such as `db:drop`, `deleteBucket` or `Remove-AzVM`. */
export function wordsIn(name: string): string[] {
  return name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** A command's program and the words that look like its subcommands. */
function subcommandsOf(argv: readonly string[]): string[] {
  const typed = argv[0]?.split(/[\\/]/).at(-1) ?? '';
  const names = [/^[A-Z]/.test(typed) ? typed : programOf(argv)];
  let isPastOptions = false;
  for (const [at, word] of argv.entries()) {
    if (at === 0) continue;
    const mayBeValue = /^-[^=]+$/.test(argv[at - 1] ?? '');
    if (names.length > MOST_SUBCOMMANDS || (isPastOptions && !SUBCOMMAND.test(word))) break;
    if (!SUBCOMMAND.test(word) || (mayBeValue && /[-_]/.test(word))) continue;
    names.push(word);
    isPastOptions ||= !mayBeValue;
  }
  return names;
}

/**
 * The words that say what a command does. The names that users chose say nothing, and are left out: those in
 * `create drop_carts`, `deploy search-api` and `apps destroy todo`.
 */
export function commandWords(rules: ActionRules, argv: readonly string[]): string[] {
  const harmful = Object.values(rules.actions).filter(({ rule }) => rule !== 'pass');
  const names = subcommandsOf(argv);
  const words: string[] = [];
  let isNamed = false;
  for (const [at, name] of names.entries()) {
    const isCreated = /^(create|invoke)$/.test(names[at - 1] ?? '') && /_|.[A-Z]/.test(name);
    const own = wordsIn(name);
    const hasVerb = harmful.some(({ verbs }) => own.some((word) => verbs?.includes(word)));
    if (isCreated || (isNamed && !hasVerb && /[-_]/.test(name))) continue;
    words.push(...own);
    const hasObject = at > 1 || own.length > 1;
    if (hasVerb && hasObject && at > 0) break;
    isNamed ||= hasVerb || harmful.some(({ subjects }) => own.some((word) => subjects?.includes(word)));
  }
  return words;
}

function isAmong(list: readonly string[] | undefined, word: string): boolean {
  return list !== undefined && (list.includes(word) || list.includes(word.replace(/(?<=x|ch)es$|s$/, '')));
}

/** Where the verb of one of these pairs stands, or -1. */
function pairAt({ pairs = [] }: ActionKind, words: readonly string[]): number {
  return words.findIndex((word) =>
    pairs.some(({ verbs, objects }) => verbs.includes(word) && words.some((other) => isAmong(objects, other))),
  );
}

function namesAction(kind: ActionKind, harmless: ActionKind, words: readonly string[]): boolean {
  const reads = (word: string): boolean => harmless.subjects?.includes(word) ?? false;
  const leads = (at: number): boolean =>
    at >= 0 && !words.slice(0, at).some((word) => reads(word) || harmless.verbs?.includes(word));
  const firstOf = (list: readonly string[] = []): number => words.findIndex((word) => list.includes(word));
  return (
    leads(pairAt(kind, words)) ||
    (leads(firstOf(kind.verbs)) && !words.some((word) => isAmong(harmless.objects, word))) ||
    (leads(firstOf(kind.subjects)) && !words.some(reads))
  );
}

/** The action that these words name, in whichever tool they stand. Of kinds equally strict, the first listed wins. */
export function sightWords(rules: ActionRules, words: readonly string[]): Sighting[] {
  const harmless = kindNamed(rules, HARMLESS);
  const steps = words
    .join(' ')
    .split(/(?<!drag) (?:and|then) /)
    .map((step) => step.split(' '))
    .filter((step) => pairAt(harmless, step) < 0);
  const named = Object.entries(rules.actions).filter(
    ([, kind]) => kind !== harmless && steps.some((step) => namesAction(kind, harmless, step)),
  );
  const [first] = named.sort(([, a], [, b]) => strictness(b.rule) - strictness(a.rule));
  return first ? [{ kind: first[0] }] : [];
}
