import { findNodeAtLocation, type JSONPath, type Node, parseTree, stripComments } from 'jsonc-parser';

// Edits of JSON text that leave every other byte as it was, so that removing what was added restores the file.
// The library's own `modify` lays out the neighbouring lines anew, so only its parser is used.

function nodeAt(text: string, path: JSONPath): Node {
  return findNodeAtLocation(parseTree(text) as Node, path) as Node;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** The same text with spaces in place of its comments. */
export function withoutComments(text: string): string {
  return stripComments(text, ' ');
}

export function holdsComment(text: string, path: JSONPath): boolean {
  const node = nodeAt(text, path);
  const part = text.slice(node.offset, endOf(node));
  return withoutComments(part) !== part;
}

/** Adds `value` to the end of the list at `path` or, with `key`, of the object there. */
export function appendJson(text: string, path: JSONPath, value: unknown, key?: string): string {
  const collection = nodeAt(text, path);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (depth: number): string => `\n${unit.repeat(depth)}`;
  const written = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const item = written.replaceAll('\n', newLine(path.length + 1));
  const last = collection.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${item}`);
  const [start, end] = [collection.offset + 1, endOf(collection) - 1];
  const inside = text.slice(start, end);
  return splice(text, start, end, item + (inside.trim() ? inside : newLine(path.length)));
}

/** Removes the entry at `path`, with its comma and the white space before it. Comments stay. */
export function removeJson(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const own = value.parent?.type === 'property' ? value.parent : value;
  const collection = own.parent as Node;
  const siblings = collection.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(own) + step]);
  const [start, end] = previous
    ? [endOf(previous), endOf(own)]
    : next
      ? [own.offset, next.offset]
      : [collection.offset + 1, endOf(collection) - 1];
  // White space that follows a comment may be what ends it.
  const before = text.slice(start, own.offset);
  const around = (before.trim() ? before : '') + text.slice(endOf(own), end);
  const comma = withoutComments(around).indexOf(',');
  const rest = comma < 0 ? around : splice(around, comma, comma + 1, '');
  return splice(text, start, end, rest.trim() ? rest : '');
}
