/** One line that `scan` proposes for a vocabulary file. */
export interface Proposal {
  /** Only a `raise` is ever written. A person accepts a `lowering` or a `hint` by adding it. */
  effect: 'raise' | 'lowering' | 'hint';
  /** The keys of the list that it belongs in, such as `T3`, `weakPaths`. */
  list: string[];
  entry: string;
  /** Why, in words that quote nothing of any file. */
  evidence: string;
}

/** An entry for this path alone, and not for its namesakes in other folders. What a pattern would read as a choice, or could not hold, becomes a wildcard. */
export function entryFor(path: string): string {
  return `/${path.normalize('NFKC').replace(/[()|\\\p{C}]+|\s{2,}/gu, '*')}`;
}
