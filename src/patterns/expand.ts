export const MOST_EXPANSIONS = 2000;
const INNERMOST_GROUP = /\(([^()]*\|[^()]*)\)/;

/** Every text that a pattern stands for: `(a|b) c` is `a c` and `b c`. Gives nothing if there are too many. */
export function expandPattern(pattern: string): string[] | undefined {
  const texts = new Set<string>();
  const seen = new Set([pattern]);
  // A Set's iterator also visits what is added on the way.
  for (const text of seen) {
    const group = INNERMOST_GROUP.exec(text);
    if (!group) texts.add(text.replace(/\s+/g, ' ').trim());
    else {
      const [before, after] = [text.slice(0, group.index), text.slice(group.index + group[0].length)];
      for (const choice of (group[1] ?? '').split('|')) seen.add(before + choice + after);
    }
    if (texts.size > MOST_EXPANSIONS || seen.size > MOST_EXPANSIONS * 10) return undefined;
  }
  return [...texts];
}
