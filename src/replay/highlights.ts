import { groupBy } from '../audit/run.js';
import type { ReplayedSession, ReplayedTurn, Stop, StoppedAction, TurnOf } from './outcome.js';

const MOST_UNREVIEWED = 5;

function turnsOf(sessions: readonly ReplayedSession[]): TurnOf<ReplayedTurn>[] {
  return sessions.flatMap(({ id, turns }) => turns.map((turn) => ({ session: id, ...turn })));
}

/** What cannot be undone matters most, then lost work, then the limits of a team. */
function weightOf({ answer, action }: Stop): number {
  if (action === undefined) return 0;
  return answer === 'save' ? 1 : 2;
}

/** The calls that the guard would have asked about, denied or saved work from. */
export function findStoppedActions(sessions: readonly ReplayedSession[]): StoppedAction[] {
  const stops = turnsOf(sessions).flatMap(({ session, number, stops }) =>
    stops
      .filter(({ answer, rule }) => answer !== 'gates' && rule !== 'confirmation')
      .map((stop) => ({ stop, session, number })),
  );
  const alike = groupBy(stops, ({ stop }) => `${stop.answer} ${stop.rule} ${stop.action} ${stop.target}`);
  return [...alike.values()]
    .flatMap((group) => group.slice(0, 1).map(({ stop, ...place }) => ({ ...stop, ...place, count: group.length })))
    .sort((a, b) => weightOf(b) - weightOf(a) || b.count - a.count);
}

/** The largest changes to code that would have ended with no review. An interrupted turn has not ended. */
export function findUnreviewed(sessions: readonly ReplayedSession[]): TurnOf<ReplayedTurn>[] {
  return turnsOf(sessions)
    .filter(({ editsCode, reviewed, interrupted }) => editsCode && !reviewed && !interrupted)
    .sort((a, b) => b.lines - a.lines || b.files.length - a.files.length)
    .slice(0, MOST_UNREVIEWED);
}

/** The turns in which the base policy would have done something else. */
export function findChanges(sessions: readonly ReplayedSession[]): TurnOf<ReplayedTurn>[] {
  return turnsOf(sessions).filter(
    ({ base, tier, questions, denials, gates }) =>
      base &&
      (base.tier !== tier ||
        base.questions !== questions ||
        base.denials !== denials ||
        `${base.gates}` !== `${gates}`),
  );
}
