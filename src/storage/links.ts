import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../problems.js';

// A link among Tiergate's own files can come in a commit. A write or a clean-up that followed it would destroy
// whatever of the user's it leads to.

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Comes before each write or append to a file that is Tiergate's own. */
export function removeLink(path: string): void {
  if (isLink(path)) unlinkSync(path);
}

/**
 * Makes the folder `parts` below `base`, and returns whether any of it was new. A link on the way is refused, not
 * replaced, because it may lead to records that the user keeps elsewhere.
 */
export function makeOwnFolder(base: string, parts: readonly string[]): boolean {
  const link = parts.map((_, index) => join(base, ...parts.slice(0, index + 1))).find(isLink);
  if (link === undefined) return mkdirSync(join(base, ...parts), { recursive: true }) !== undefined;
  throw new InputError({
    file: link,
    cause: 'is a link, and Tiergate writes its state only in real folders',
    remedy: 'Remove the link. If it leads to records of yours, move them here.',
  });
}
