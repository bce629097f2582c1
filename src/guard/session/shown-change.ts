import type { ShownChange } from '../../gates/prompt.js';
import { unifiedDiff } from '../../unified-diff.js';
import type { WorkFile } from '../task.js';
import { changedFiles } from '../work.js';
import { ABSENT } from './copies.js';
import { copiesIn } from './store.js';

/** A task's work as its last look found it: since the task began, or since an `earlier` state of its files. */
export function shownChange(localDir: string, files: readonly WorkFile[], earlier?: readonly WorkFile[]): ShownChange {
  const copies = copiesIn(localDir);
  const textOf = (id = ''): string | undefined => (id === ABSENT ? undefined : copies.read(id).bytes?.toString());
  const changes = [...new Set([...changedFiles(files), ...files.filter(({ version }) => earlier && version)])]
    .map((now) => ({ ...now, base: earlier?.find(({ path }) => path === now.path)?.version ?? now.base }))
    .filter(({ base, version }) => !version || base !== version);
  const diffs = changes.map(({ path, base, version }) => {
    const isKept = [base, version].every((id) => id === ABSENT || (id && textOf(id)?.includes('\0') === false));
    return isKept ? unifiedDiff(path, textOf(base), textOf(version)) : `${path} has changed too. Read it there.\n`;
  });
  return { paths: changes.map(({ path }) => path), diff: diffs.join('') };
}
