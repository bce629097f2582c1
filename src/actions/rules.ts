import type { Position } from '../problems.js';
import type { Tier } from '../tiers.js';
import type { ActionEntry } from './actions.schema.js';

/** From the mildest to the strictest. */
export const ACTION_RULES = ['pass', 'save', 'ship', 'ask', 'deny'] as const;
export type ActionRule = (typeof ACTION_RULES)[number];

/** The kind whose lists say what only looks like an action. */
export const HARMLESS = 'harmless';
/** The kind of a command that a team lists under `T3`. */
export const LISTED_HEAVY = 'listed-heavy';

/** A kind of action, with its lists expanded and in lower case. Its commands are in the table. */
export type ActionKind = Omit<ActionEntry, 'commands'> & { rule: ActionRule; harm: string };

export interface CommandSense {
  list: string;
  pack: string;
  tier?: Tier;
  /** The kind of action that the command is. */
  action?: string;
  /** Where the entry is written, if it is the user's own. */
  position?: Position;
}

/** The part of the compiled vocabulary that actions are judged by. */
export interface ActionRules {
  actions: Record<string, ActionKind>;
  commands: string;
  senses: CommandSense[];
}

export function strictness(rule: ActionRule): number {
  return ACTION_RULES.indexOf(rule);
}

/** For a kind that the built-in rules have. A team can change one, but not remove it. */
export function kindNamed({ actions }: ActionRules, name: string): ActionKind {
  return actions[name] as ActionKind;
}
