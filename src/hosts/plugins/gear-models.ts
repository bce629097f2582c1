import type { ModelsFile } from '../../routing/models.schema.js';
import { costUsd } from '../../routing/pricing.js';
import { NO_USAGE } from '../../routing/usage.js';
import { GEARS, type Gear } from '../../tiers.js';

/** A model as a host lists it. */
export interface HostModel {
  provider: string;
  id: string;
  /** The most tokens that it reads, if the host knows. */
  contextWindow?: number;
}

export interface ModelChoices {
  /** The model that the host would use by itself. */
  usual: HostModel;
  /** The models that the user can reach. */
  available: readonly HostModel[];
}

/** The gateway picks the gear itself for a request that names such a model. */
export function isGatewayModel({ id }: HostModel): boolean {
  return /(?:^|-)auto$/.test(id);
}

export function modelName({ provider, id }: HostModel): string {
  return `${provider}/${id}`;
}

function isCheaper(one: HostModel, other: HostModel, { prices }: ModelsFile, at: number): boolean {
  const price = ({ id }: HostModel): number => costUsd({ ...NO_USAGE, output: 1000 }, id, prices, at) ?? Number.NaN;
  return price(one) < price(other);
}

/**
 * The model of a gear. Unless the policy names one for this host, the code goes to no provider but the user's own. A
 * usual model that the policy does not list may be newer than any that it does, so it is the slow one unless it is
 * known to cost less.
 */
export function modelOfGear(
  models: ModelsFile,
  host: string,
  gear: Gear,
  { usual, available }: ModelChoices,
  at: number,
): HostModel {
  const sibling = (id: string | undefined): HostModel | undefined =>
    available.find((model) => model.provider === usual.provider && model.id === id);
  const name = models.hosts[host]?.[gear];
  const named = sibling(name) ?? available.find((model) => modelName(model) === name);
  if (named) return named;
  const idsOf = (each: Gear): string[] => [...models.gears[each].map(({ model }) => model), each];
  const listed = idsOf(gear).map(sibling).find(Boolean);
  if (!listed || idsOf(gear).includes(usual.id)) return usual;
  const mayBeStronger =
    !isGatewayModel(usual) && !idsOf('fast').includes(usual.id) && !isCheaper(usual, listed, models, at);
  return gear === 'slow' && mayBeStronger ? usual : listed;
}

/** Which gears are in effect for a lead that starts on the usual model. */
export function describeGears(models: ModelsFile, host: string, choices: ModelChoices, at: number): string {
  if (isGatewayModel(choices.usual)) return "the gateway picks the lead's gear";
  const [fast, slow] = GEARS.map((gear) => modelOfGear(models, host, gear, choices, at).id);
  return fast === slow
    ? `both gears are ${slow}; name two models under "hosts.${host}" to change that`
    : `${fast} (fast) and ${slow} (slow)`;
}
