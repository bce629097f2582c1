import { plural } from '../format.js';
import type { Level } from '../policy/policy.schema.js';
import type { Gate, ReviewPolicy, Tier } from '../tiers.js';

function atMost(count: number, noun: string): string {
  return `at most ${plural(count, noun)}`;
}

const GATE_RULES: Record<Gate, (rounds: ReviewPolicy) => string> = {
  requirements: (rounds) =>
    `Freeze the requirements before any change (${atMost(rounds.requirementsMaxRounds, 'round')}).`,
  verification: (rounds) =>
    `Someone who is not the author verifies the result (${atMost(rounds.codeMaxRounds, 'round')}).`,
  review: (rounds) => `Someone who is not the author reviews the change (${atMost(rounds.codeMaxRounds, 'round')}).`,
};

/** The short rules that a lead agent is given. What matters most comes first, as hosts cut long text. */
export function ruleText(tier: Tier, level: Level, rounds: ReviewPolicy, guidance?: string): string {
  const gated = level.gates.length > 0;
  return [
    `Tier ${tier}: ${level.work}.`,
    tier === 'T0' && 'Change nothing.',
    level.confirm && 'A person confirms before work starts.',
    ...level.gates.map((gate) => GATE_RULES[gate](rounds)),
    gated && `Make ${atMost(rounds.maxRepairAttempts, 'repair')} per set of findings.`,
    gated
      ? 'When rounds run out, give the open findings to the user; that is not a pass.'
      : 'Create no requirements, verification or review task unless the user asks for one.',
    `Use ${atMost(level.maxTeam, 'member')}.`,
    `Deliver: ${level.deliverables.join('; ')}.`,
    guidance?.trim(),
  ]
    .filter(Boolean)
    .join(' ');
}
