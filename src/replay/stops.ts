import type { JudgedAction } from '../actions/action.js';
import type { GuardEvent } from '../guard/events.js';
import type { Ruling } from '../guard/guard.js';
import { parseCommandLine } from '../shell/parse.js';
import { programOf } from '../shell/words.js';
import type { Stop } from './outcome.js';

const MOST_PROGRAMS = 3;

/** Arguments may hold secrets, and so may a word that was wrongly taken for a program. */
function programsIn(command: string): string {
  const programs = parseCommandLine(command).invocations.map(({ argv }) => programOf(argv));
  return [...new Set(programs.filter((name) => name !== 'cd' && /^[\w.+-]{1,30}$/.test(name)))]
    .slice(0, MOST_PROGRAMS)
    .join(', ');
}

function targetOf(event: GuardEvent, action: JudgedAction | undefined): string | undefined {
  if (event.kind === 'command') return programsIn(action?.command ?? event.command);
  if (event.kind === 'tool') return event.tool.tool;
  if (event.kind === 'write') return event.paths[0];
  return event.kind === 'spawn' ? event.members[0]?.role : undefined;
}

/** How the guard's ruling on an event interrupted the agent, if it did. `actions` are those of the event's call. */
export function stopOf(
  event: GuardEvent,
  ruling: Ruling,
  actions: readonly JudgedAction[],
  keepText?: boolean,
): Stop | undefined {
  const fact = ruling.facts.find((each) => each.kind === 'objection');
  const action = actions.find(({ kind, rule }) => (fact ? kind === fact.action : rule === 'save'));
  if (!fact && !action) return undefined;
  const text = [event.kind === 'command' && event.command, ruling.objection?.reason].filter(Boolean).join('\n');
  return {
    answer: event.kind === 'finish' ? 'gates' : (fact?.answer ?? 'save'),
    rule: fact?.rule ?? 'action',
    action: action?.kind,
    term: action?.term,
    target: targetOf(event, action),
    ...(keepText && { text }),
  };
}
