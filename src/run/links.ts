import { readlinkSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { onDisk } from '../storage/exact/names.js';
import { realPath, within } from '../storage/paths.js';

function retarget(root: string, path: string, change: (target: string) => string | undefined): boolean {
  const link = onDisk(root, path);
  const target = change(readlinkSync(link));
  if (target === undefined) return false;
  unlinkSync(link);
  symlinkSync(target, link);
  return true;
}

/** Makes a copied link that leads back into the project lead to the same place in `root`. Says whether it had to. */
export function leadIntoCopy(project: string, root: string, path: string): boolean {
  const realProject = realPath(project);
  return retarget(root, path, (target) => {
    if (!isAbsolute(target) && !/^\.\.(?:[\\/]|$)/.test(join(dirname(path), target))) return undefined;
    const inner = within(realProject, realPath(resolve(realPath(join(project, dirname(path))), target)));
    return inner && (relative(join(root, dirname(path)), join(root, inner)) || '.');
  });
}

/** Makes a link that names a place in `root`, which will soon be gone, name that place in the project. */
export function leadIntoProject(project: string, root: string, path: string): void {
  retarget(root, path, (target) => {
    const inner = isAbsolute(target) ? within(root, target) : undefined;
    return inner && join(project, inner);
  });
}
