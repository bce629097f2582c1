import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { apply, keepForUndo, planApplication } from '../../src/run/apply.js';
import { watchChanges } from '../../src/run/changes.js';
import { Trees } from '../../src/run/trees.js';
import { openWorktree, removeWorktrees } from '../../src/run/worktree.js';
import { listCopies } from '../../src/storage/rescue/copies.js';
import { restoreCopy } from '../../src/storage/rescue/restore.js';
import { commitAll, scratch } from '../support/cli.js';

/** A committed project, and the steps of `run` on it. `prepare` runs before its files are copied. */
export function siteWith(files, { prepare, ...settings } = {}) {
  const project = scratch(files);
  commitAll(project);
  prepare?.(project);
  const workspace = { project, localDir: join(scratch(), 'state/local') };
  const id = basename(project);
  const trees = new Trees(project, join(scratch(), 'files.git'), id);
  const timeouts = { setup: 30, check: 30 };
  const site = { project, subfolder: '', id, trees, policyFiles: [], settings: { timeouts, ...settings } };
  onTestFinished(() => removeWorktrees(site));
  const seed = trees.seed();
  const open = (tree = seed) => openWorktree(site, seed, tree);
  return {
    ...{ site, project, seed, open },
    /** What an agent that does `work` leaves. */
    async attempt(work, from = seed) {
      const worktree = await open(from);
      const changesSince = watchChanges(site, worktree);
      work(worktree.root, worktree.env);
      const changes = changesSince();
      return { ...changes, paths: trees.changedPaths(seed, changes.tree) };
    },
    /** Returns the conflict, if there is one. */
    apply({ tree }) {
      const application = planApplication(trees, seed, tree);
      if (application.conflict) return application.conflict;
      keepForUndo(trees, application, 'a task');
      apply(trees, application);
    },
    undo: () => restoreCopy(workspace, listCopies(workspace).at(-1)),
  };
}
