import type { GradingRules, ListedPhrase, ListedTerm, ListName, Sense } from './rules.js';
import { hitKindOf } from './text/lexicon.js';
import { PAIR_GAP } from './text/pairs.js';
import { type Row, readTable } from './vocabulary/table.js';

function rowsOf({ phrases, senses }: GradingRules, isWanted: (list: ListName) => unknown): Row[] {
  const wanted = senses.flatMap(({ list }, index) => (isWanted(list) ? index : []));
  return readTable(phrases, wanted);
}

/** Each keyword. A pair is listed once for each of its objects, with one of its verbs. */
export function listTerms(rules: GradingRules): ListedTerm[] {
  const verbs = new Map<number | undefined, string>();
  for (const row of rowsOf(rules, (list) => list === 'pairVerbs')) verbs.set(rules.senses[row.sense]?.pair, row.term);
  const terms: ListedTerm[] = [];
  for (const row of rowsOf(rules, (list) => list === 'pairObjects' || hitKindOf(list))) {
    const { tier = 'T1', pair, pack, position } = rules.senses[row.sense] as Sense;
    const verb = verbs.get(pair);
    if (pair !== undefined && !verb) continue;
    const term = verb ? verb + PAIR_GAP + row.term : row.term;
    const listed = { term, pack, own: position !== undefined, tier, sample: verb ? `${verb} ${row.term}` : term };
    terms.push(position ? { ...listed, ...position } : listed);
  }
  return terms;
}

export function listNegations(rules: GradingRules): ListedPhrase[] {
  return rowsOf(rules, (list) => list === 'negations' || list === 'negationsAfter').map(({ term, sense }) => {
    const { pack, position } = rules.senses[sense] as Sense;
    return { term, pack, own: position !== undefined, ...position };
  });
}
