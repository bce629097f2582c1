import { distance } from 'fastest-levenshtein';

const MOST_NAMES_LISTED = 12;

/** The remedy for a name that is not known: the nearest one if it is a likely typo, and the choices if not. */
export function suggestName(typed: string, known: readonly string[]): string {
  const folded = typed.normalize('NFKC').toLowerCase().slice(0, 200);
  const [nearest] = known
    .map((name) => ({ name, edits: distance(folded, name.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return 'None is defined yet.';
  if (nearest.edits <= Math.max(2, folded.length / 2)) return `Did you mean "${nearest.name}"?`;
  const rest = known.length - MOST_NAMES_LISTED;
  return `Use one of: ${known.slice(0, MOST_NAMES_LISTED).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}.`;
}
