import { lstatSync, unlinkSync } from 'node:fs';

/**
 * Comes before the write of a file that is Tiergate's own. A link in its place can come in a commit, and the write
 * would then destroy whatever file of the user's it leads to.
 */
export function removeLink(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(path);
}
