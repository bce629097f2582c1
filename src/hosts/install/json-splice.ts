import { isMap, isPair, type Node, type Pair, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';

// Edits of JSON text that leave every other byte as it was, so that removing what was added restores the file.
// JSON is YAML, and the YAML parser gives each value's place.

type Path = readonly (string | number)[];
type Collection = YAMLMap | YAMLSeq;
type Span = [start: number, end: number];

function collectionAt(text: string, path: Path): Collection {
  return parseDocument(text, { schema: 'json', uniqueKeys: false }).getIn(path, true) as Collection;
}

function spanOf(item: unknown): Span {
  const [first, last] = (isPair(item) ? [item.key, item.value] : [item, item]) as [Node, Node];
  return [first.range?.[0] ?? 0, last.range?.[1] ?? 0];
}

function splice(text: string, [start, end]: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Adds `value` to the end of the list at `path` or, with `key`, of the object there. */
export function appendJson(text: string, path: Path, value: unknown, key?: string): string {
  const collection = collectionAt(text, path);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (depth: number): string => `\n${unit.repeat(depth)}`;
  const written = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const item = written.replaceAll('\n', newLine(path.length + 1));
  const [open, close] = spanOf(collection);
  if (collection.items.length === 0) return splice(text, [open + 1, close - 1], item + newLine(path.length));
  const [, end] = spanOf(collection.items.at(-1));
  return splice(text, [end, end], `,${item}`);
}

/** Removes the entry `step` from the list or object at `path`. */
export function removeJson(text: string, path: Path, step: string | number): string {
  const collection = collectionAt(text, path);
  const index = isMap(collection)
    ? collection.items.findLastIndex(({ key }: Pair) => String(key) === step)
    : Number(step);
  const [before, own, after] = [index - 1, index, index + 1].map(
    (at) => collection.items[at] && spanOf(collection.items[at]),
  ) as [Span?, Span?, Span?];
  const [open, close] = spanOf(collection);
  if (own && before) return splice(text, [before[1], own[1]], '');
  return splice(text, own && after ? [own[0], after[0]] : [open + 1, close - 1], '');
}
