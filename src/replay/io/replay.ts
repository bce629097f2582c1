import { findChanges, findStoppedActions, findUnreviewed } from '../highlights.js';
import type { Replay } from '../outcome.js';
import { totalsOf } from '../totals.js';
import { replayCommits } from './commits.js';
import type { ReplayQuery } from './query.js';

/** What the policy would have done in recorded sessions and commits. It only reads. */
export async function replay(query: ReplayQuery): Promise<Replay> {
  const { paths, range, base, since, advise } = query;
  const commits = range === undefined ? [] : await replayCommits(range, query);
  // Commits need neither the readers nor the price list, which are slow to load.
  const onlyCommits = range !== undefined && paths.length === 0;
  const replayer = onlyCommits ? undefined : new (await import('./sessions.js')).SessionReplayer(query);
  await replayer?.replayAll();
  const { sessions = [], samples = [], damaged = [], skippedRows = 0, searched } = replayer ?? {};
  const turns = sessions.flatMap((session) => session.turns);
  const quieting = advise && samples.length > 0 ? await import('./quieting.js') : undefined;
  return {
    version: 1,
    sessions,
    commits,
    totals: { ...totalsOf(turns), cost: replayer?.cost.estimate(), skippedRows },
    stoppedActions: findStoppedActions(sessions),
    noisyRules: quieting?.findNoisyRules(query, turns, samples) ?? [],
    unreviewed: findUnreviewed(sessions),
    changes: base && findChanges(sessions),
    searched,
    since,
    damaged,
  };
}
