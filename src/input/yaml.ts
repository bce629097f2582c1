import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
  type YAMLMap,
} from 'yaml';
import { InputError, type Position } from '../problems.js';
import { foldTyping, type KeyPath, type Locate, type Validator, validated } from './validate.js';
import { structureFault, syntaxFault, type YamlFault } from './yaml-faults.js';

export interface Located<Value> {
  value: Value;
  locate: Locate;
}

/** YAML ends a line at a lone CR too. The library does not, and would read such a file as its first comment. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** Parses and validates one YAML file. `file` is the name that messages show. */
export function parseYaml<Value>(file: string, saved: string, validator: Validator<Value>): Located<Value> {
  const text = withLineFeeds(saved);
  const lineCounter = new LineCounter();
  const options = { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false, logLevel: 'error' } as const;
  const document = parseDocument(text, options);
  const positionAt = (offset: number): Required<Position> => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const refuse = ({ offset, ...problem }: YamlFault): never => {
    throw new InputError({ ...positionAt(offset), ...problem });
  };
  const complaint = document.errors[0] ?? document.warnings[0];
  if (complaint) refuse(syntaxFault(complaint, text.split('\n')[positionAt(complaint.pos[0]).line - 1] ?? ''));
  const read = plainValue(document);
  if ('cause' in read) return refuse(read);
  const locate: Locate = (path) => positionAt(offsetOf(document, path));
  return { value: validated(read.value ?? {}, validator, locate), locate };
}

function plainValue(document: Document): { value: unknown } | YamlFault {
  try {
    // The copy gives each use of an anchor its own value.
    return structureFault(document) ?? { value: JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: -1 }))) };
  } catch (error) {
    return { offset: 0, cause: `not valid YAML: ${(error as Error).message}` };
  }
}

const pairIndexes = new WeakMap<YAMLMap, Map<string, Pair>>();

function pairAt(map: YAMLMap, name: string): Pair | undefined {
  const index =
    pairIndexes.get(map) ??
    new Map(map.items.map((pair) => [isScalar(pair.key) ? foldTyping(String(pair.key.value)) : '', pair]));
  pairIndexes.set(map, index);
  return index.get(foldTyping(name));
}

/** Where the deepest part of `path` that is written out in the file starts. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? pairAt(node, String(step)) : undefined;
    const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
