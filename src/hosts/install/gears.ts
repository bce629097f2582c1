import type { Policy } from '../../policy/policy.js';
import { GEARS, type Gear } from '../../tiers.js';
import type { Host } from '../host.js';
import type { GatewayLink, Installer, Site } from './installer.js';

const HEALTH_TIMEOUT_MS = 2000;

/** The gears that have no model on the host's wire. The gateway translates nothing. */
export function gearsOffWire({ models }: Policy, { wire }: GatewayLink): Gear[] {
  return GEARS.filter((gear) => !models.gears[gear].some(({ provider }) => models.providers[provider]?.wire === wire));
}

async function answers(url: string): Promise<boolean> {
  const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  return (await fetch(`${url}/healthz`, { signal }).catch(() => undefined))?.ok ?? false;
}

async function leadGears(host: Host, { gateway }: Installer, site: Site): Promise<string> {
  if (host.can.setLeadModel) return 'the lead changes gear';
  const url = gateway?.urlInUse(site);
  if (!url)
    return `the lead stays on the model that you pick${gateway ? ` ("install ${host.id} --gateway" changes that)` : ''}`;
  const state = (await answers(url))
    ? 'changes gear through the gateway'
    : 'is set to use a gateway that does not answer';
  return `the lead ${state} at ${url}${gateway?.only ? `, ${gateway.only}` : ''}`;
}

/** Which gears are in effect, as a sentence. */
export async function gearsInEffect(host: Host, installer: Installer, site: Site, policy: Policy): Promise<string> {
  const asked = await installer.gears?.(site, policy);
  if (asked) return asked;
  const named = policy.models.hosts[host.id];
  if (!named && host.can.setLeadModel) return "the lead and members use the policy's models that your provider has";
  const members = named
    ? `members use ${named.fast} (fast) and ${named.slow} (slow)`
    : `the models file has no "hosts.${host.id}" for the members`;
  return `${await leadGears(host, installer, site)}; ${members}`;
}
