import type { Action } from '../../actions/action.js';

export interface Saved {
  /** The same actions, of which those that could not be copied now ask. */
  actions: Action[];
  /** What to tell the user and the agent, if a copy was kept. */
  notice?: string;
}

function asking(action: Action, cause: string): Action {
  return { ...action, rule: 'ask', asks: true, harm: `${action.harm} No copy can be kept: ${cause}.` };
}

/** One copy serves all that a call discards in one folder. */
function lossOf(actions: readonly Action[]): NonNullable<Action['atRisk']>['loss'] {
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
export async function keepCopies(actions: readonly Action[]): Promise<Saved> {
  const saves = actions.some(({ rule }) => rule === 'deny') ? [] : actions.filter(({ rule }) => rule === 'save');
  const failures = new Map<string | undefined, string>([
    [undefined, 'the guard cannot tell which files it would lose'],
  ]);
  const notices: string[] = [];
  for (const folder of new Set(saves.flatMap(({ atRisk }) => atRisk?.folder ?? []))) {
    const { keepCopy } = await import('../../storage/rescue/keep.js');
    const here = saves.filter(({ atRisk }) => atRisk?.folder === folder);
    const keeping = keepCopy(folder, lossOf(here), here.map(({ command }) => command)[0] ?? '');
    if (keeping.status === 'cannot') failures.set(folder, keeping.cause);
    if (keeping.status === 'kept')
      notices.push(`Tiergate: kept a copy of ${keeping.summary}. To get it back, run "tiergate rescue ${keeping.id}".`);
  }
  return {
    actions: actions.map((action) => {
      const cause = saves.includes(action) && failures.get(action.atRisk?.folder);
      return cause ? asking(action, cause) : action;
    }),
    notice: notices.join('\n') || undefined,
  };
}
