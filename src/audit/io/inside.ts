import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { InputError } from '../../problems.js';

/** Refuses a path under `root` that a link leads out of it. The path need not exist yet. */
export function requireInside(root: string, path: string): void {
  let existing = join(root, path);
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
  if (existsSync(existing) && (realpathSync(existing) + sep).startsWith(join(realpathSync(root), sep))) return;
  throw new InputError({
    file: path,
    cause: 'a link leads out of the policy root; nothing was changed',
    remedy: 'The audit changes files inside the policy root only. Replace the link, or make this change by hand.',
  });
}
