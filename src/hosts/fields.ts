// Tool arguments come from a model, so any field may be missing, blank or of another type.

export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() ? value : undefined;
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

/** The text of a message's content, which is a string or a list of parts. */
export function contentText(content: unknown): string {
  return (
    textOf(content) ??
    listOf(content)
      .flatMap((part) => textOf(part.text) ?? [])
      .join('\n')
  );
}

/** The files that an `apply_patch` envelope adds, changes, moves or deletes. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = '']) =>
    path.trim(),
  );
}
