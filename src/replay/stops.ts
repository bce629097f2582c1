import type { JudgedAction } from '../actions/action.js';
import type { GuardEvent, Situation } from '../guard/events.js';
import type { Ruling } from '../guard/guard.js';
import { parseCommandLine } from '../shell/parse.js';
import { programOf } from '../shell/words.js';
import { shownPath } from './cause.js';
import type { Stop } from './outcome.js';

const MOST_PROGRAMS = 3;
/** A word that was wrongly taken for a program may be a key, and those are longer. */
const PROGRAM = /^[\w.+-]{1,16}$/;

function programsIn(command: string): string {
  const programs = parseCommandLine(command).invocations.map(({ argv }) => programOf(argv));
  return [...new Set(programs.filter((name) => name !== 'cd' && PROGRAM.test(name)))]
    .slice(0, MOST_PROGRAMS)
    .join(', ');
}

/** An event as the guard met it. */
export interface Judged {
  event: GuardEvent;
  ruling: Ruling;
  situation: Pick<Situation, 'locate'>;
  actions: readonly JudgedAction[];
}

/** Arguments, and the names of tools and agents, are free text and may hold secrets. */
function targetOf({ event, situation }: Judged, action?: JudgedAction, keepText?: boolean): string | undefined {
  if (event.kind === 'command') return programsIn(action?.command ?? event.command);
  if (event.kind === 'tool') return keepText ? event.tool.tool : 'a tool';
  if (event.kind === 'spawn' || event.kind === 'resume') return 'a subagent';
  const [place] = event.kind === 'write' ? event.paths.flatMap((path) => situation.locate(path)) : [];
  return place && shownPath(place.path, keepText);
}

/** How the guard's ruling on an event interrupted the agent, if it did. */
export function stopOf(judged: Judged, keepText?: boolean): Stop | undefined {
  const { event, ruling, actions } = judged;
  const fact = ruling.facts.find((each) => each.kind === 'objection');
  const action = actions.find(({ kind, rule }) => (fact ? kind === fact.action : rule === 'save'));
  if (!fact && !action) return undefined;
  const text = [event.kind === 'command' && event.command, ruling.objection?.reason].filter(Boolean).join('\n');
  return {
    answer: event.kind === 'finish' ? 'gates' : (fact?.answer ?? 'save'),
    rule: fact?.rule ?? 'action',
    action: action?.kind,
    term: action?.term,
    target: targetOf(judged, action, keepText),
    ...(keepText && { text }),
  };
}
