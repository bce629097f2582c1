import type { Tier } from '../tiers.js';
import type { SourceFile } from './files.js';

export interface FolderTier {
  /** It ends in a slash. The project's own folder is `./`. */
  folder: string;
  tier: Tier;
  /** How many source files of that tier it stands for. */
  files: number;
  /** Other files in the same folder have another tier. */
  mixed: boolean;
  rules: string[];
}

function tierOfFile({ hit }: SourceFile): Tier {
  return hit?.tier ?? 'T1';
}

/** The folders that hold a file, outermost first. */
function foldersOf(path: string): string[] {
  return ['./', ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
}

/** Each file counts under the outermost folder in which all files share its tier, or else under its own folder. */
export function listFolderTiers(files: readonly SourceFile[]): FolderTier[] {
  const shared = new Map<string, Tier | 'mixed'>();
  for (const file of files) {
    const tier = tierOfFile(file);
    for (const folder of foldersOf(file.path))
      shared.set(folder, (shared.get(folder) ?? tier) === tier ? tier : 'mixed');
  }
  const rows = new Map<string, FolderTier>();
  for (const file of files) {
    const [tier, folders] = [tierOfFile(file), foldersOf(file.path)];
    const folder = folders.find((each) => shared.get(each) === tier) ?? (folders.at(-1) as string);
    const row = rows.get(tier + folder) ?? { folder, tier, files: 0, mixed: shared.get(folder) === 'mixed', rules: [] };
    rows.set(tier + folder, row);
    row.files++;
    if (file.hit && !row.rules.includes(file.hit.rule)) row.rules.push(file.hit.rule);
  }
  return [...rows.values()].sort((a, b) => b.tier.localeCompare(a.tier) || b.files - a.files);
}
