/** The files that an `apply_patch` envelope adds, changes, moves or deletes. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = '']) =>
    path.trim(),
  );
}
