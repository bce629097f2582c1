// JSON from a model, a host, a client or a provider may lack any field, or have it blank or of another type.

/** Parsed JSON of which nothing may be assumed. */
// biome-ignore lint/suspicious/noExplicitAny: its readers check the few fields that they use, and pass the rest on unread
export type Json = any;

export type Fields = Record<string, unknown>;

export function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? (value as Fields) : {};
}

export function listOf(value: unknown): Json[] {
  return Array.isArray(value) ? value : [];
}

export function objectsOf(value: unknown): Fields[] {
  return listOf(value).map(fieldsOf);
}

export function stringOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** The value, if it is a string that is not blank. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() ? value : undefined;
}

export function countOf(value: Json): number {
  return Number.isFinite(value) && value > 0 ? value : 0;
}

/** The text of a message's content, which is a string or a list of parts. Tool results have no `text` of their own. */
export function contentText(content: unknown, separator = '\n'): string {
  if (typeof content === 'string') return content;
  return listOf(content)
    .flatMap((part) => (typeof part?.text === 'string' ? part.text : []))
    .join(separator);
}
