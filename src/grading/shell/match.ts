import { matchesName } from '../wildcard.js';

const ANY_WORDS = '...';

function isOption(word: string): boolean {
  return word.length > 1 && word.startsWith('-');
}

/** `--force` is also given as `--force=true`, and `-f` within `-fu`. */
function hasOption(args: readonly string[], option: string): boolean {
  const letter = /^-[a-z]$/.test(option) ? option.charAt(1) : undefined;
  return args.some(
    (arg) =>
      matchesName(option, arg) ||
      arg.startsWith(`${option}=`) ||
      (letter !== undefined && /^-[a-z]{2,4}$/.test(arg) && arg.includes(letter)),
  );
}

/** Between the words may stand options, and after each option a word that could be its value. */
function hasWords(args: readonly string[], words: readonly string[]): boolean {
  // How many of the words have been seen, for each way to read the arguments so far.
  let readings = new Set([0]);
  for (const [index, arg] of args.entries()) {
    if (readings.has(words.length) || readings.size === 0) break;
    if (isOption(arg)) continue;
    const previous = args[index - 1] ?? '';
    const next = new Set(isOption(previous) && !previous.includes('=') ? readings : []);
    for (const seen of readings) {
      const skips = words[seen] === ANY_WORDS;
      if (skips) next.add(seen);
      if (matchesName(words[seen + Number(skips)] ?? '', arg)) next.add(seen + Number(skips) + 1);
    }
    readings = next;
  }
  return readings.has(words.length);
}

/** Whether arguments match the rest of a rule: its words in order from the start, and its options anywhere. */
export function matchesArguments(pattern: readonly string[], args: readonly string[]): boolean {
  const words = pattern.filter((word) => !isOption(word));
  return pattern.filter(isOption).every((option) => hasOption(args, option)) && hasWords(args, words);
}
