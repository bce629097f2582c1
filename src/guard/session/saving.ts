import type { JudgedAction } from '../../actions/action.js';
import { unsaved } from '../../actions/describe.js';
import type { Loss } from '../../storage/rescue/at-risk.js';

export interface Saved {
  /** The same actions, of which those that could not be copied now ask. */
  actions: JudgedAction[];
  /** What to tell the user and the agent, if a copy was kept. */
  notice?: string;
}

/** One copy serves all that a call discards in one folder. */
function lossOf(actions: readonly JudgedAction[]): Loss {
  const losses = actions.flatMap(({ atRisk }) => atRisk?.loss ?? []);
  const all = (list: 'tracked' | 'untracked' | 'ignored' | 'deleted' | 'branches'): string[] | undefined => {
    const entries = losses.flatMap((loss) => loss[list] ?? []);
    return entries.length > 0 ? entries : undefined;
  };
  return {
    ...{ tracked: all('tracked'), untracked: all('untracked'), ignored: all('ignored'), deleted: all('deleted') },
    branches: all('branches'),
    stashes: losses.some(({ stashes }) => stashes),
    checkout: losses.find(({ checkout }) => checkout)?.checkout,
  };
}

/** Keeps a copy of the work that a call would discard. Nothing is loaded unless there is some. */
export async function keepCopies(actions: readonly JudgedAction[]): Promise<Saved> {
  const saves = actions.some(({ rule }) => rule === 'deny') ? [] : actions.filter(({ rule }) => rule === 'save');
  const failures = new Map<string | undefined, string>();
  const notices: string[] = [];
  for (const folder of new Set(saves.flatMap(({ atRisk }) => atRisk?.folder ?? []))) {
    const { keepCopy } = await import('../../storage/rescue/keep.js');
    const here = saves.filter(({ atRisk }) => atRisk?.folder === folder);
    const keeping = keepCopy(folder, lossOf(here), here[0]?.command ?? '');
    if (keeping.status === 'cannot') failures.set(folder, keeping.cause);
    if (keeping.status === 'kept')
      notices.push(
        `Tiergate: kept a copy of ${keeping.summary}. To get it back, run "tiergate rescue ${keeping.id}" in ${keeping.folder}.`,
      );
  }
  return {
    actions: actions.map((action) => {
      const cause = saves.includes(action) && !action.atRisk?.optional && failures.get(action.atRisk?.folder);
      return cause ? unsaved(action, cause) : action;
    }),
    notice: notices.join('\n') || undefined,
  };
}
