import { higherTier, lowerTier, type Tier } from '../../tiers.js';
import type { TaskState } from '../task.js';
import { UNKNOWN_FILES } from '../work.js';

/** What release 0.1 kept in place of `words`, `files` and `floor`. */
interface FirstFields {
  paths: string[];
  overruled: string[];
  /** The highest tier at which something was changed. */
  changedAt?: Tier;
}

/** A task of release 0.1 knows nothing of its files' content, so it owes the gates that it owed then. */
export function upgradeTask(stored: TaskState): TaskState {
  if (stored.files) return stored;
  const { paths, overruled, changedAt, ...task } = stored as TaskState & FirstFields;
  const tier = higherTier(task.ifChanged?.tier ?? task.tier, 'T1');
  const changed = paths.length > 0 ? paths.map((path) => ({ ...UNKNOWN_FILES, path })) : [UNKNOWN_FILES];
  const owed = changedAt && lowerTier(changedAt, task.tier);
  return {
    ...task,
    words: { tier, hits: [], overruled, confirmed: task.approval?.tier === 'T3' || owed === 'T3' },
    files: owed ? changed : [],
    floor: owed && { tier: owed, why: task.why, rules: task.rules, paths: changed.map(({ path }) => path) },
    asked: task.asked.map((asked) => ({ ...asked, change: asked.change && { files: [UNKNOWN_FILES] } })),
  };
}
