import { type Document, isCollection, isSeq, parseDocument } from 'yaml';
import { keyIn } from '../grading/vocabulary/entries.js';
import { withLineFeeds } from '../input/yaml.js';
import { hashOf } from '../policy/hash.js';
import type { Proposal } from './proposal.js';

export const SCAN_FILE = 'orchestration/vocabulary/scan.yaml';

/** Each entry costs every write a comparison, and more than this many could not be reviewed. */
export const MOST_ENTRIES = 1000;

const OPENING = `# Written by "tiergate scan --write". Edit it freely: a later scan only adds what it has not proposed before.
version: 1
`;
const MEMORY = /^# proposed: (.*)\n?/gm;
const MARKS_PER_LINE = 12;

/** A deleted entry leaves no other trace, and would come back with every scan. */
function markOf({ list, entry }: Proposal): string {
  return hashOf([list, keyIn('paths', entry)]).slice(0, 8);
}

function add(document: Document, { list, entry, evidence }: Proposal): void {
  list.forEach((_, depth) => {
    const keys = list.slice(0, depth + 1);
    const found = document.getIn(keys);
    // A comment needs a line of its own.
    if (isCollection(found)) found.flow = false;
    else document.setIn(keys, document.createNode(depth === list.length - 1 ? [] : {}));
  });
  const entries = document.getIn(list);
  const node = Object.assign(document.createNode(entry), { comment: ` ${evidence.replace(/[\s\p{C}]+/gu, ' ')}` });
  if (isSeq(entries)) entries.add(node);
}

/** The scan's file with the raises that it has not proposed before. The team's edits and comments are kept. */
export function withRaises(
  text: string | undefined,
  proposals: readonly Proposal[],
): { text: string; added: Proposal[] } {
  const earlier = withLineFeeds(text ?? OPENING);
  const marks = new Set([...earlier.matchAll(MEMORY)].flatMap(([, line = '']) => line.trim().split(' ')));
  const document: Document = parseDocument(earlier.replace(MEMORY, ''), { merge: true });
  const added: Proposal[] = [];
  for (const proposal of proposals) {
    if (proposal.effect !== 'raise' || marks.size >= MOST_ENTRIES || marks.has(markOf(proposal))) continue;
    marks.add(markOf(proposal));
    add(document, proposal);
    added.push(proposal);
  }
  const all = [...marks];
  const lines = all.flatMap((_, at) =>
    at % MARKS_PER_LINE ? [] : `# proposed: ${all.slice(at, at + MARKS_PER_LINE).join(' ')}\n`,
  );
  const edited = `${document.toString({ lineWidth: 0 }).trimEnd()}\n\n${lines.join('')}`;
  return { text: text?.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited, added };
}
