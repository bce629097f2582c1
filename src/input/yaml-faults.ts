import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isScalar,
  type Node,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import type { Problem } from '../problems.js';
import { PLAIN_NUMBER } from './validate.js';

const MOST_ALIASES = 1000;
const MOST_REPEATED_CHARACTERS = 1_000_000;
const QUOTE_IT = 'Put a value in quotes if it holds ": ", or starts with one of * [ { ! @ ` %.';
const SLIPS: [RegExp, string][] = [
  [/^[^:#]*：/, 'The line has a full-width colon (：); a key ends in ": ".'],
  [/^[^:#]*:?[\u00a0\u3000]/, 'The line has a no-break or full-width space; use plain spaces.'],
  [/^```/, 'Remove the Markdown fence.'],
  [/^[ -]*\w+:\S/, 'Put a space after the colon.'],
  [/[:-] +[*[{!@`%]|: .*: /, QUOTE_IT],
];

export interface YamlFault extends Pick<Problem, 'cause' | 'remedy'> {
  offset: number;
}

/** The parser's complaint, with advice for the slips that people make by hand. */
export function syntaxFault({ code, message, pos: [offset] }: YAMLError, line: string): YamlFault {
  if (code === 'MULTIPLE_DOCS') {
    return { offset, cause: 'a second YAML document starts here', remedy: 'Remove the "---", or use another file.' };
  }
  if (code === 'RESOURCE_EXHAUSTION') return { offset, cause: 'the YAML is nested too deeply' };
  return { offset, cause: `not valid YAML: ${message}`, remedy: SLIPS.find(([sign]) => sign.test(line))?.[1] };
}

function spanOf({ range }: Node): { start: number; end: number } {
  return { start: range?.[0] ?? 0, end: range?.[1] ?? 0 };
}

function repeatedKey({ items }: YAMLMap): YamlFault | undefined {
  const seen = new Set<string>();
  for (const { key } of items) {
    // The parser reads a merge key, which may be repeated, as a symbol.
    if (!isScalar(key) || typeof key.value === 'symbol') continue;
    const name = String(key.value);
    if (seen.has(name)) {
      return { offset: spanOf(key).start, cause: `the key "${name}" is given twice`, remedy: 'Keep one of them.' };
    }
    seen.add(name);
  }
  return undefined;
}

/** In `{ tokens: 3,000,000 }`, each comma starts another key. */
function partedNumber({ flow, items }: YAMLMap): YamlFault | undefined {
  const { key } = items.find(({ key, value }) => isScalar(key) && typeof key.value === 'number' && !value) ?? {};
  if (!flow || !isScalar(key)) return undefined;
  return { offset: spanOf(key).start, cause: 'a comma parts this number', remedy: PLAIN_NUMBER };
}

/** Takes a document's aliases in order, and measures what they would expand to without expanding them. */
function aliasMeter(): (alias: Alias, anchored: Node | undefined) => YamlFault | undefined {
  const earlier: { offset: number; size: number }[] = [];
  let repeated = 0;
  return (alias, anchored) => {
    const offset = spanOf(alias).start;
    if (!anchored)
      return { offset, cause: `*${alias.source} is read as an alias, and has no anchor`, remedy: QUOTE_IT };
    const { start, end } = spanOf(anchored);
    if (offset < end) return { offset, cause: `the alias *${alias.source} lies inside its own anchor` };
    const nested = earlier.filter((each) => each.offset >= start && each.offset < end);
    const size = nested.reduce((sum, each) => sum + each.size, end - start);
    repeated += size;
    if (earlier.push({ offset, size }) <= MOST_ALIASES && repeated <= MOST_REPEATED_CHARACTERS) return undefined;
    const remedy = `A file may hold ${MOST_ALIASES} aliases, which repeat ${MOST_REPEATED_CHARACTERS} characters in all.`;
    return { offset, cause: 'the aliases repeat too much', remedy };
  };
}

/** A repeated key or a bad alias, in one pass. The library's own checks of both take quadratic time. */
export function structureFault(document: Document): YamlFault | undefined {
  const anchors = new Map<string, Node>();
  const measure = aliasMeter();
  let fault: YamlFault | undefined;
  visit(document, {
    Node(_, node) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (isAlias(node)) fault = measure(node, anchors.get(node.source));
      else if (isMap(node)) fault = partedNumber(node) ?? repeatedKey(node);
      return fault && visit.BREAK;
    },
  });
  return fault;
}
