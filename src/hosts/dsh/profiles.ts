import type { TeamEvent } from '../../guard/events.js';
import type { Policy } from '../../policy/policy.js';
import { isLight, TIERS, type Tier } from '../../tiers.js';
import { PolicyFault } from '../policy-fault.js';

export const MOST_PROFILES = 16;
export const LIGHT_PROFILE = 'light';
export const HEAVY_TIERS = ['T2', 'T3'] as const;

/** T0 and T1 share one profile, which lets seven domains fit the host's limit. */
export function profileName(domain: string, tier: Tier): string {
  return isLight(tier) ? LIGHT_PROFILE : `${domain}-${tier.toLowerCase()}`;
}

export function selectedDomains({ levels, domains }: Policy): string[] {
  return (levels.targets.dsh.domains ?? Object.keys(domains)).toSorted();
}

export function profilesNeeded(domains: readonly string[]): number {
  return 1 + HEAVY_TIERS.length * domains.length;
}

/** The domains that get profiles of their own. Too many is an error, as a cut would leave a domain unguarded. */
export function profiledDomains(policy: Policy): string[] {
  const selected = selectedDomains(policy);
  if (profilesNeeded(selected) <= MOST_PROFILES) return selected;
  const fitting = Math.floor((MOST_PROFILES - 1) / HEAVY_TIERS.length);
  throw new PolicyFault(
    ['levels', 'targets', 'dsh', 'domains'],
    `${selected.length} domains need ${profilesNeeded(selected)} AgentTeams profiles, and the host allows ${MOST_PROFILES}`,
    `Select at most ${fitting} domains there, with: targets: { dsh: { domains: [${selected.slice(0, 2).join(', ')}] } }`,
  );
}

/** The profiles that a team can be made with, when those of `domains` are installed. */
export function offeredProfiles(policy: Policy, domains = selectedDomains(policy)): TeamEvent['offered'] {
  const usual = policy.levels.defaultDomain;
  return TIERS.flatMap((tier) =>
    (isLight(tier) ? [usual] : domains).map((domain) => ({ name: profileName(domain, tier), domain, tier })),
  );
}
