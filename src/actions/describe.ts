import type { CommandSite } from '../shell/line.js';
import { ALL_WORK, type JudgedAction, type Sighting } from './action.js';
import type { Context } from './files.js';
import { kindNamed } from './rules.js';

/** The call that an action was seen in: as a person is shown it, and all that decides what it does. */
export interface Origin {
  shown: string;
  site?: CommandSite;
  identity: unknown;
}

const LONGEST_TARGET = 200;
const SECRET = /(?<=:\/\/[^\s:/]*:)[^\s@]+(?=@)|(?<=(?:bearer |(?:token|secret|password|key)\w*"?[=:] ?"?))[^\s"]+/gi;
const CHOOSES_TARGET = /^\w*(URL|URI|HOST|ENV|DATABASE|PROFILE|CONTEXT|WORKSPACE|STAGE)=/;

/** On one line, with no password, and with no control character that a terminal would obey. */
function printable(text: string): string {
  const line = text
    .slice(0, LONGEST_TARGET * 4)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .replace(SECRET, '***');
  return line.length > LONGEST_TARGET ? `${line.slice(0, LONGEST_TARGET)}…` : line.trim();
}

function whereabouts({ host, script, settings = '' }: Partial<CommandSite> = {}): string {
  const chosen = settings.split('\n').filter((setting) => CHOOSES_TARGET.test(setting));
  const parts = [host && `on ${host}`, script && `in the script "${script}"`, chosen.length > 0 && `with ${chosen}`];
  return parts.map((part) => (part ? `, ${printable(part)}` : '')).join('');
}

/** Work that cannot be copied first is a loss like any other. */
export function unsaved(action: JudgedAction, cause: string): JudgedAction {
  return { ...action, rule: 'ask', asks: true, tier: 'T3', harm: `${action.harm} No copy can be kept: ${cause}.` };
}

export function actionOf({ rules, around }: Context, sighting: Sighting, origin: Origin): JudgedAction {
  const { kind, target, entry } = sighting;
  const { rule, harm, confirm = false, review = false, tier } = kindNamed(rules, kind);
  const asks = rule === 'ask' || (rule === 'ship' && confirm);
  const shown = printable(target ?? origin.shown) + whereabouts(origin.site);
  // An entry does not say what its command discards, so all the project's uncommitted work is at risk.
  const mayLoseAll = rule === 'save' && entry && !origin.site?.host;
  const atRisk = mayLoseAll ? { folder: around.project, loss: ALL_WORK } : sighting.atRisk;
  const action: JudgedAction = {
    command: printable(origin.shown),
    ...{ rule, kind, asks, review, atRisk, target: shown, harm: `This ${harm}: ${shown}.` },
    tier: asks || rule === 'deny' ? 'T3' : (tier ?? 'T1'),
    term: entry?.term ?? kind,
    pack: entry?.sense.pack ?? 'commands',
    identity: JSON.stringify([kind, target, origin.identity]),
  };
  return rule === 'save' && !atRisk ? unsaved(action, 'the files are not within reach of the guard') : action;
}
