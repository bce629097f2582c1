import { existsSync, readdirSync, statSync } from 'node:fs';
import { fileError } from './text.js';

/** The names in a folder, which need not exist. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/**
 * The paths below `folder`, from `root` and with `/`, in no order. Node's own recursive listing takes three times as
 * long, which a hook would pay on every call, and whether it follows links depends on its version.
 */
export function listFolder(root: string, folder: string, options: { followLinks: boolean }): string[] {
  if (!existsSync(`${root}/${folder}`)) return [];
  try {
    return readdirSync(`${root}/${folder}`, { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      const follows = options.followLinks && entry.isSymbolicLink();
      const target = follows ? statSync(`${root}/${path}`, { throwIfNoEntry: false }) : entry;
      return target?.isDirectory() ? listFolder(root, path, options) : path;
    });
  } catch (error) {
    throw fileError(folder, error);
  }
}
