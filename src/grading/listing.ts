import type { GradingRules, ListedPhrase, ListedTerm, Sense } from './rules.js';
import { hitKindOf } from './text/lexicon.js';
import { PAIR_GAP } from './text/pairs.js';
import { readTable } from './vocabulary/table.js';

function phrasesOf({ phrases, senses }: GradingRules): { term: string; sense: Sense }[] {
  return readTable(phrases).map(({ term, sense }) => ({ term, sense: senses[sense] as Sense }));
}

function listed(term: string, { pack, position }: Sense): ListedPhrase {
  return { term, pack, own: position !== undefined, ...position };
}

/** Each keyword. A pair is listed once for each of its objects, with one of its verbs. */
export function listTerms(rules: GradingRules): ListedTerm[] {
  const phrases = phrasesOf(rules);
  const verbs = new Map(
    phrases.filter(({ sense }) => sense.list === 'pairVerbs').map(({ term, sense }) => [sense.pair, term]),
  );
  return phrases.flatMap(({ term, sense }) => {
    const { list, tier, pair } = sense;
    const verb = list === 'pairObjects' ? verbs.get(pair) : undefined;
    if (!tier || !(verb || hitKindOf(list))) return [];
    return { ...listed(verb ? verb + PAIR_GAP + term : term, sense), tier, sample: verb ? `${verb} ${term}` : term };
  });
}

export function listNegations(rules: GradingRules): ListedPhrase[] {
  return phrasesOf(rules)
    .filter(({ sense }) => sense.list === 'negations' || sense.list === 'negationsAfter')
    .map(({ term, sense }) => listed(term, sense));
}
