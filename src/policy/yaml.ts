import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { InputError } from '../problems.js';
import { foldTyping, type KeyPath, type Locate, type Validator, validated } from './validate.js';

const MOST_ALIASES = 100;

export interface Located<Value> {
  value: Value;
  locate: Locate;
}

/** Parses and validates one YAML file. `file` is the name that messages show. */
export function parseYaml<Value>(file: string, text: string, validator: Validator<Value>): Located<Value> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const positionAt = (offset: number): { file: string; line: number; column: number } => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const position = positionAt(fault.pos[0]);
    const remedy = /^[^:#]*：/.test(text.split('\n')[position.line - 1] ?? '')
      ? 'The line has a full-width colon (：); a key ends in ": ".'
      : undefined;
    throw new InputError({ ...position, cause: `not valid YAML: ${fault.message}`, remedy });
  }
  const locate: Locate = (path) => positionAt(offsetOf(document, path));
  return { value: validated(plainValue(document, file) ?? {}, validator, locate), locate };
}

function plainValue(document: Document, file: string): unknown {
  try {
    // The copy gives each use of an anchor its own value, and fails on an anchor that contains itself.
    return JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MOST_ALIASES })));
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    const remedy = `An alias follows its anchor, lies outside it, and expands at most ${MOST_ALIASES} times.`;
    throw new InputError({ file, line: 1, cause: `the YAML aliases cannot be expanded: ${reason}`, remedy });
  }
}

/** Where the deepest part of `path` that is in the file starts. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && foldTyping(String(key.value)) === foldTyping(String(step)))
      : undefined;
    const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
