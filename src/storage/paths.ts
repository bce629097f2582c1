import { isAbsolute, relative } from 'node:path';

/** The way from `folder` to `path`, with `/` on every system. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll('\\', '/');
}

/** The path from `folder`, if it lies inside. Links are not followed. */
export function within(folder: string, path: string): string | undefined {
  const inner = relativePath(folder, path);
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner || '.';
}
