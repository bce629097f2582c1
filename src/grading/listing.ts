import { type Row, readTable } from '../patterns/table.js';
import type { GradingRules, ListedPhrase, ListedTerm, ListName, Sense } from './rules.js';
import { hitKindOf } from './text/lexicon.js';
import { PAIR_GAP, pairKey } from './text/rules/pairs.js';

function rowsOf({ phrases, senses }: GradingRules, isWanted: (list: ListName) => unknown): Row[] {
  const wanted = senses.flatMap(({ list }, index) => (isWanted(list) ? index : []));
  return readTable(phrases, wanted);
}

/**
 * Each keyword, or only those that hold one of these keys. A pair is listed once for each of its objects, with one of
 * its verbs.
 */
export function listTerms(rules: GradingRules, holding?: readonly string[]): ListedTerm[] {
  if (holding?.length === 0) return [];
  const verbs = new Map<number | undefined, Row>();
  for (const row of rowsOf(rules, (list) => list === 'pairVerbs')) verbs.set(rules.senses[row.sense]?.pair, row);
  const terms: ListedTerm[] = [];
  for (const row of rowsOf(rules, (list) => list === 'pairObjects' || hitKindOf(list))) {
    const { tier = 'T1', pair, pack, position } = rules.senses[row.sense] as Sense;
    const verb = verbs.get(pair);
    if (pair !== undefined && (!verb || rules.pairsOff.includes(pairKey(verb.key, row.key)))) continue;
    const key = (verb?.key ?? '') + row.key;
    if (holding && !holding.some((part) => key.includes(part))) continue;
    const term = verb ? verb.term + PAIR_GAP + row.term : row.term;
    const listed = { term, pack, own: position !== undefined, tier, sample: verb ? `${verb.term} ${row.term}` : term };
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
