import { groupBy } from '../audit/run.js';
import { fieldsOf } from '../json-fields.js';
import type { Policy } from '../policy/policy.js';
import type { ReplayedTurn } from './outcome.js';

/** A value to set in the policy. */
export interface PolicyEdit {
  file: 'levels' | 'vocabulary';
  path: string[];
  value: unknown;
}

/** A rule, and the turns in which it caused a question or a gate. */
export interface Noise {
  rule: string;
  turns: ReplayedTurn[];
  /** The edits that may quiet it, the narrowest first. */
  remedies: PolicyEdit[];
}

export interface NoisyRule {
  rule: string;
  count: number;
  /** The line was tried on `tried` of the turns, and `quieted` of them were interrupted less. */
  quiet: { file: string; line: string; tried: number; quieted: number };
}

export function interruptionsIn({ questions, gates }: ReplayedTurn): number {
  return questions + gates.length;
}

function switchOff(rule: string): PolicyEdit {
  return { file: 'vocabulary', path: ['off'], value: [rule] };
}

function rulesBehind({ levels }: Policy, { cause, gates, stops }: ReplayedTurn): Omit<Noise, 'turns'>[] {
  const asked = stops.filter(({ answer }) => answer === 'ask');
  const actions = asked.flatMap(({ action, term = action }) => {
    if (!action || !term) return [];
    const pass: PolicyEdit = { file: 'vocabulary', path: ['actions', action, 'rule'], value: 'pass' };
    return { rule: term, remedies: term === action ? [pass] : [switchOff(term), pass] };
  });
  if (!cause || (gates.length === 0 && !asked.some(({ rule }) => rule === 'confirmation'))) return actions;
  const { rule } = cause;
  // A rule about the size of a change is named for its setting.
  const size = fieldsOf(levels.grading)[rule];
  const remedy: PolicyEdit =
    typeof size === 'number' ? { file: 'levels', path: ['grading', rule], value: 2 * size } : switchOff(rule);
  return [...actions, { rule, remedies: [remedy] }];
}

/** The noisiest first. A rule that spoke up once is no noise. */
export function findNoise(policy: Policy, turns: readonly ReplayedTurn[]): Noise[] {
  const found = turns.flatMap((turn) => rulesBehind(policy, turn).map((each) => ({ ...each, turn })));
  return [...groupBy(found, ({ rule }) => rule)]
    .map(([rule, each]) => ({
      rule,
      turns: [...new Set(each.map(({ turn }) => turn))],
      remedies: each[0]?.remedies ?? [],
    }))
    .filter(({ turns }) => turns.length > 1)
    .sort((a, b) => b.turns.length - a.turns.length);
}
