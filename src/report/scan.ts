import { plural } from '../format.js';
import type { FolderTier } from '../scan/folders.js';
import type { Proposal } from '../scan/proposal.js';
import type { Scan } from '../scan/scan.js';
import { colour } from './colour.js';
import { renderTable } from './table.js';

const MOST_ROWS = 15;

const HEADINGS: Record<Proposal['effect'], string> = {
  raise: 'Raises, which --write saves',
  lowering: 'Lowerings. To accept one, add it to a vocabulary file',
  hint: 'Hints. To accept one, add it to a vocabulary file',
};

function section(heading: string, rows: readonly string[][]): string[] {
  if (rows.length === 0) return [];
  // A file's name may hold a character that a terminal would obey.
  const shown = rows.slice(0, MOST_ROWS).map((row) => row.map((cell) => cell.replace(/\p{C}/gu, '?')));
  const more =
    rows.length > MOST_ROWS ? `\n  ${colour.dim(`(${rows.length - MOST_ROWS} more; --json lists all)`)}` : '';
  return [`${colour.bold(heading)}\n${renderTable(shown, '  ')}${more}`];
}

function folderRow({ folder, files, mixed, rules }: FolderTier): string[] {
  return [folder, mixed ? `${files} of its files` : plural(files, 'file'), rules.slice(0, 3).join(', ')];
}

function proposalRow({ list, entry, evidence }: Proposal): string[] {
  return [`${list.join('.')}: ${entry}`, `# ${evidence}`];
}

export function renderScan({ files, folders, proposals }: Scan): string {
  return [
    ...(['T3', 'T2', 'T1'] as const).flatMap((wanted) =>
      section(`${wanted} folders`, folders.filter(({ tier }) => tier === wanted).map(folderRow)),
    ),
    ...Object.entries(HEADINGS).flatMap(([wanted, heading]) =>
      section(heading, proposals.filter(({ effect }) => effect === wanted).map(proposalRow)),
    ),
    `Scanned ${plural(files, 'source file')}: ${plural(proposals.length, 'proposal')}.`,
  ].join('\n\n');
}
