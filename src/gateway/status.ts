import type { ModelsFile } from '../routing/models.schema.js';
import { GEARS } from '../tiers.js';
import type { Availability } from './breakers.js';
import type { Services } from './services.js';

export interface ModelStatus extends Availability {
  /** The name of the variable that holds its provider's key. */
  keyVariable?: string;
  /** That variable is not set, so the model is never called. */
  lacksKey: boolean;
}

/** What only a running gateway knows. It holds no address or key. */
export interface GatewayStatus {
  /** From the models file that it was started with. */
  gears: ModelsFile['gears'];
  /** By `provider/model`. */
  models: Record<string, ModelStatus>;
}

export async function statusOf(
  { fleet, breakers }: Services,
  { gears, providers }: ModelsFile,
): Promise<GatewayStatus> {
  const models: GatewayStatus['models'] = {};
  for (const { provider, model } of GEARS.flatMap((gear) => gears[gear])) {
    const id = `${provider}/${model}`;
    const lacksKey = fleet.leftOut.some((each) => each.provider === provider);
    const availability: Availability = lacksKey ? { breaker: 'closed' } : await breakers.availability(id);
    models[id] = { ...availability, keyVariable: providers[provider]?.apiKeyEnv, lacksKey };
  }
  return { gears, models };
}
