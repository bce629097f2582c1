import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import type { Tier } from '../../tiers.js';

export const MOST_PROFILES = 16;
export const LIGHT_PROFILE = 'light';
export const HEAVY_TIERS = ['T2', 'T3'] as const;

/** T0 and T1 share one profile, which lets seven domains fit the host's limit. */
export function profileName(domain: string, tier: Tier): string {
  return tier === 'T0' || tier === 'T1' ? LIGHT_PROFILE : `${domain}-${tier.toLowerCase()}`;
}

/** The domains that get profiles of their own. Too many is an error, as a cut would leave a domain unguarded. */
export function profiledDomains({ levels, domains }: Policy): string[] {
  const selected = (levels.targets.dsh.domains ?? Object.keys(domains)).toSorted();
  const needed = 1 + HEAVY_TIERS.length * selected.length;
  if (needed <= MOST_PROFILES) return selected;
  const fitting = Math.floor((MOST_PROFILES - 1) / HEAVY_TIERS.length);
  throw new InputError({
    file: 'orchestration/levels.yaml',
    cause: `${selected.length} domains need ${needed} AgentTeams profiles, and the host allows ${MOST_PROFILES}`,
    remedy: `Select at most ${fitting} domains there, with: targets: { dsh: { domains: [${selected.slice(0, 2).join(', ')}] } }`,
  });
}
