/**
 * Whether `items` match `pattern`, in which a wildcard stands for any run of items. A regular expression with several
 * wildcards can take minutes on a long name; this takes at most the product of the two lengths.
 */
export function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  wildcard: string,
  matches: (wanted: string, item: string) => boolean,
): boolean {
  let [wanted, item, lastWildcard, resumeAt] = [0, 0, -1, 0];
  while (item < items.length) {
    if (pattern[wanted] === wildcard) [lastWildcard, resumeAt] = [wanted++, item];
    else if (wanted < pattern.length && matches(pattern[wanted] as string, items[item] as string)) {
      wanted++;
      item++;
    } else if (lastWildcard < 0) return false;
    else [wanted, item] = [lastWildcard + 1, ++resumeAt];
  }
  while (pattern[wanted] === wildcard) wanted++;
  return wanted === pattern.length;
}

/** `*` stands for any run of characters. */
export function matchesName(pattern: string, name: string): boolean {
  if (!pattern.includes('*')) return pattern === name;
  const pieces = pattern.split('*');
  const first = pieces.shift() as string;
  const last = pieces.pop() as string;
  if (!name.startsWith(first) || !name.endsWith(last)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, end);
    if (at < 0) return false;
    end = at + piece.length;
  }
  return end <= name.length - last.length;
}
