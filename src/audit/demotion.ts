import { isMap, isNode, isScalar, parseDocument } from 'yaml';
import type { Evidence } from '../catches/evidence.schema.js';
import type { PolicySource } from '../policy/policy.js';
import type { LevelsFile } from '../policy/policy.schema.js';
import { type Gate, type RoundField, TIERS, type Tier, tierRank } from '../tiers.js';
import { verifyTiers } from '../verify-tiers.js';
import { ROUNDS_FIELD } from './fit.js';
import type { GateVerdict } from './gates.js';

type Edit = { tier: Tier; gates: Gate[] } | { tier: Tier; field: RoundField; rounds: number };
export type Demotion = Edit & { gate: Gate };

function edited(levels: LevelsFile, edit: Edit): LevelsFile {
  const level = levels.tiers[edit.tier];
  const change = 'gates' in edit ? { gates: edit.gates } : { cap: { ...level.cap, [edit.field]: edit.rounds } };
  return { ...levels, tiers: { ...levels.tiers, [edit.tier]: { ...level, ...change } } };
}

/** The ways to make a gate lighter at a tier, the lightest first. */
function* candidates({ tiers }: LevelsFile, tier: Tier, gate: Gate, evidence: Evidence): Generator<Edit> {
  const { gates, cap, floor } = tiers[tier];
  if (!gates.includes(gate)) return;
  yield { tier, gates: gates.filter((each) => each !== gate) };
  const field = ROUNDS_FIELD[gate];
  // Review and verification share one cap, and a gate with catches keeps its rounds.
  if (gates.some((each) => each !== gate && ROUNDS_FIELD[each] === field && evidence.gates[each])) return;
  const below = TIERS[tierRank(tier) - 1];
  const rounds = Math.max(floor?.[field] ?? 1, below ? tiers[below].cap[field] : 1);
  if (rounds < cap[field]) yield { tier, field, rounds };
}

/** The verifier decides how light a gate may get, so it refuses no suggestion. */
export function findDemotions(source: PolicySource, verdicts: readonly GateVerdict[], evidence: Evidence): Demotion[] {
  const faultsWith = (levels: LevelsFile): number =>
    verifyTiers({ ...source, policy: { ...source.policy, levels } }, { evidence }).findings.length;
  let { levels } = source.policy;
  const edits: Demotion[] = [];
  for (const { gate, firedAt } of verdicts.filter(({ verdict }) => verdict === 'demote')) {
    for (const tier of firedAt) {
      const edit = [...candidates(levels, tier, gate, evidence)].find(
        (each) => faultsWith(edited(levels, each)) <= faultsWith(levels),
      );
      if (!edit) continue;
      edits.push({ ...edit, gate });
      levels = edited(levels, edit);
    }
  }
  return edits;
}

/** Replaces one value and keeps the rest of the text. A value that an anchor shares with other tiers is left alone. */
function applyEdit(text: string, edit: Edit): string {
  const [parent, key, value] =
    'gates' in edit ? [[], 'gates', `[${edit.gates.join(', ')}]`] : [['cap'], edit.field, edit.rounds];
  const map = parseDocument(text).getIn(['tiers', edit.tier, ...parent], true);
  const pair = isMap(map) && !map.anchor && map.items.find((item) => isScalar(item.key) && item.key.value === key);
  if (!pair || !isNode(pair.key) || !isNode(pair.value) || pair.value.anchor) return text;
  const end = text.slice(0, pair.value.range?.[1]).trimEnd().length;
  return `${text.slice(0, pair.key.range?.[1])}: ${value}${text.slice(end)}`;
}

export function demoteIn(levelsText: string, demotions: readonly Demotion[]): string {
  return demotions.reduce(applyEdit, levelsText);
}
