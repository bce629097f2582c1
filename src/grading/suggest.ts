import type { Tier } from '../tiers.js';

export interface Suggestion {
  term: string;
  tier: Tier;
  /** How many tasks that were graded too low hold the term. */
  mends: number;
  /** How many lighter tasks hold it, and would be raised too. */
  raises: number;
}

interface Example {
  text: string;
  min: Tier;
  max: Tier;
  graded: Tier;
}

const MOST_SUGGESTIONS = 10;
const FEWEST_MENDED = 2;
const MENDED_PER_RAISED = 3;

/** The words of a text, and each two in a row: the segmenter cuts Chinese jargon into single characters. */
function candidatesIn(text: string, segmenter: Intl.Segmenter): Set<string> {
  const candidates = new Set<string>();
  // The segmenter slows down on long texts, so it is given a short stretch at a time.
  for (const [stretch] of text
    .normalize('NFKC')
    .toLowerCase()
    .matchAll(/[\p{L} ]{1,200}/gu)) {
    const words = [...segmenter.segment(stretch)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
    words.forEach((word, index) => {
      const isLatin = /^[a-z]/.test(word);
      const next = words[index + 1];
      if (word.length >= (isLatin ? 3 : 2)) candidates.add(word);
      if (next) candidates.add(isLatin ? `${word} ${next}` : word + next);
    });
  }
  return candidates;
}

function suggestFor(tier: Tier, examples: readonly (Example & { candidates: Set<string> })[]): Suggestion[] {
  const found = new Map<string, Suggestion>();
  for (const { candidates } of examples.filter(({ min, graded }) => min === tier && graded < tier)) {
    for (const term of candidates) found.set(term, { term, tier, mends: (found.get(term)?.mends ?? 0) + 1, raises: 0 });
  }
  for (const { candidates } of examples.filter(({ max }) => max < tier)) {
    for (const term of candidates) {
      const suggestion = found.get(term);
      if (suggestion) suggestion.raises++;
    }
  }
  return [...found.values()]
    .filter(({ mends, raises }) => mends >= FEWEST_MENDED && mends >= raises * MENDED_PER_RAISED)
    .sort((a, b) => b.mends - b.raises - (a.mends - a.raises) || a.term.length - b.term.length);
}

/** Terms that recur in tasks graded too low and are rare in lighter ones. */
export function suggestTerms(examples: readonly Example[]): Suggestion[] {
  const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
  const split = examples.map((example) => ({ ...example, candidates: candidatesIn(example.text, segmenter) }));
  return [...suggestFor('T3', split), ...suggestFor('T2', split)].slice(0, MOST_SUGGESTIONS);
}
