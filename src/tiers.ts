export const TIERS = ['T0', 'T1', 'T2', 'T3'] as const;
export type Tier = (typeof TIERS)[number];

export const SEVERITIES = ['low', 'medium', 'high', 'blocker'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const GEARS = ['fast', 'slow'] as const;
export type Gear = (typeof GEARS)[number];

/** In the order that a task meets them. */
export const GATES = ['requirements', 'verification', 'review'] as const;
export type Gate = (typeof GATES)[number];

export const MOST_ROUNDS = 1000;
export const ROUND_FIELDS = [
  'requirementsMinRounds',
  'requirementsMaxRounds',
  'codeMaxRounds',
  'maxRepairAttempts',
] as const;
export type RoundField = (typeof ROUND_FIELDS)[number];
export type ReviewPolicy = Record<RoundField, number>;

/** What AgentTeams runs on when a field is not given. */
export const HOST_DEFAULT_ROUNDS: ReviewPolicy = {
  requirementsMinRounds: 1,
  requirementsMaxRounds: 4,
  codeMaxRounds: 3,
  maxRepairAttempts: 2,
};

export function tierRank(tier: Tier): number {
  return TIERS.indexOf(tier);
}

export function isLight(tier: Tier): boolean {
  return tier === 'T0' || tier === 'T1';
}

export function higherTier(a: Tier, b: Tier): Tier {
  return a >= b ? a : b;
}

export function lowerTier(a: Tier, b: Tier): Tier {
  return higherTier(a, b) === a ? b : a;
}

/** Reads a tier as a person types it: `t2` and `Ｔ２` are T2. */
export function parseTier(text: string): Tier | undefined {
  const typed = text.normalize('NFKC').trim().toUpperCase();
  return TIERS.find((tier) => tier === typed);
}

export function formatRounds(policy: ReviewPolicy): string {
  return ROUND_FIELDS.map((field) => policy[field]).join('/');
}

export function recordOf<Key extends string, Value>(
  keys: readonly Key[],
  valueFor: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<Key, Value>;
}
