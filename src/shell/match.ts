import { matchesName } from '../patterns/wildcard.js';

const ANY_WORDS = '...';
const MAY_TAKE_VALUE = /^-[^=]+$/;
const LIKELY_TAKES_VALUE = /^(-[a-z]|--(namespace|context|kubeconfig|profile|region|git-dir|repo))$/;

function isOption(word: string): boolean {
  return word.length > 1 && word.startsWith('-');
}

/** `--force` is also given as `--force=true`, `-f` within `-fu`, and `--env=test` as two words. */
export function hasOption(args: readonly string[], option: string): boolean {
  const letter = /^-[a-z]$/i.test(option) ? option.charAt(1) : undefined;
  const [withValue, takesValue] = [`${option}=`, option.includes('=')];
  return args.some(
    (arg, index) =>
      matchesName(option, arg) ||
      (arg.startsWith(withValue) && arg !== `${option}=false`) ||
      (takesValue && option.startsWith(`${arg}=`) && matchesName(option, `${arg}=${args[index + 1]}`)) ||
      (letter !== undefined && /^-[a-z]{2,6}$/i.test(arg) && arg.includes(letter)),
  );
}

/** Between the words may stand options, and after an option that matches `valued` a word that is its value. */
function hasWords(args: readonly string[], words: readonly string[], valued: RegExp): boolean {
  // How many of the words have been seen, for each way to read the arguments so far.
  let readings = new Set([0]);
  for (const [index, arg] of args.entries()) {
    if (readings.has(words.length) || readings.size === 0) break;
    if (isOption(arg)) continue;
    const next = new Set(valued.test(args[index - 1] ?? '') ? readings : []);
    for (const seen of readings) {
      const skips = words[seen] === ANY_WORDS;
      if (skips) next.add(seen);
      if (matchesName(words[seen + Number(skips)] ?? '', arg)) next.add(seen + Number(skips) + 1);
    }
    readings = next;
  }
  return readings.has(words.length);
}

/**
 * Whether arguments match the rest of a rule: its words in order from the start, and its options anywhere. Which
 * options take a value is not known, so doubt counts for a rule that raises, and against one that vouches.
 */
export function matchesArguments(pattern: readonly string[], args: readonly string[], vouches: boolean): boolean {
  if (pattern.some((word) => isOption(word) && !hasOption(args, word))) return false;
  const words = pattern.filter((word) => !isOption(word));
  return hasWords(args, words, vouches ? LIKELY_TAKES_VALUE : MAY_TAKE_VALUE);
}
