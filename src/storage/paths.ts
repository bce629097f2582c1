import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';

const MOST_LINKS = 8;

/** The way from `folder` to `path`, with `/` on every system. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll('\\', '/');
}

/** The path from `folder`, if it lies inside. Links are not followed. */
export function within(folder: string, path: string): string | undefined {
  const inner = relativePath(folder, path);
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner || '.';
}

/** Follows links in as much of the path as exists, and one that leads to a file that is yet to be made. */
export function realPath(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const folder = realPath(dirname(path), hops);
  const isLink = hops < MOST_LINKS && statOf(path)?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path)), hops + 1) : join(folder, basename(path));
}

/** The entry itself, and not what it links to. */
export function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    // A part of the path is a file, is too long, or may not be read.
    return undefined;
  }
}
