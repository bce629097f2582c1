import type { Copy } from '../storage/rescue/copies.js';
import type { Restoration } from '../storage/rescue/restore.js';
import { renderTable } from './table.js';

export function renderCopies(copies: readonly Copy[]): string {
  if (copies.length === 0) return 'No copy is kept.';
  // Swedish dates are written as 2026-09-01 14:05:00, here in local time.
  const rows = copies.map(({ id, at, summary, label }) => [
    id,
    new Date(at).toLocaleString('sv').slice(0, 16),
    summary,
    label,
  ]);
  return `${renderTable([['id', 'when', 'holds', 'kept before'], ...rows])}\nRestore one with: tiergate rescue ID`;
}

export function renderRestoration({
  folder,
  restored,
  removed,
  stashes,
  branches,
  newer,
  setAside,
}: Restoration): string {
  const sections: [heading: string, items: string[]][] = [
    [`Restored in ${folder}`, restored],
    ['Removed', removed],
    ['Back in the stash', stashes],
    ['Branches restored', branches],
    ['Changed since, so left alone', newer],
    ['Saved versions to merge by hand', setAside],
  ];
  const lines = sections.flatMap(([heading, items]) =>
    items.length > 0 ? [`${heading}:`, ...items.map((item) => `  ${item.replace(/\p{Cc}/gu, '?')}`)] : [],
  );
  return lines.join('\n') || 'Everything in this copy is already in place.';
}
