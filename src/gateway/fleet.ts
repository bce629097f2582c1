import type { Candidate } from '../routing/healing.js';
import type { ModelsFile } from '../routing/models.schema.js';
import { Patience } from '../routing/patience.js';
import { listedWindow } from '../routing/pricing.js';
import { GEARS } from '../tiers.js';
import { connectionsTo, type Environment } from './connections.js';
import { Provider } from './provider.js';

/** Anything shorter is a placeholder, and hiding it would garble ordinary words. */
const SHORTEST_KEY = 6;

export interface Model extends Candidate {
  /** The provider's own name for it. */
  name: string;
  via: Provider;
  patience: Patience;
  lastHeardAt: number;
}

/** The models that can be called with the keys at hand. */
export interface Fleet {
  models: readonly Model[];
  providers: readonly Provider[];
  leftOut: readonly { provider: string; wire: string; variable: string }[];
  hideKeys(text: string): string;
}

export async function fleetOf(file: ModelsFile, env: Environment): Promise<Fleet> {
  const providers: Provider[] = [];
  const leftOut: Fleet['leftOut'][number][] = [];
  const keys: string[] = [];
  for (const [name, settings] of Object.entries(file.providers)) {
    const { apiKeyEnv: variable, wire } = settings;
    const key = variable && env[variable]?.trim();
    if (variable && !key) leftOut.push({ provider: name, wire, variable });
    else providers.push(new Provider(name, settings, key, await connectionsTo(settings.baseUrl, env)));
    if (key && key.length >= SHORTEST_KEY) keys.push(key);
  }
  const models = GEARS.flatMap((gear) =>
    file.gears[gear].flatMap(({ provider, model: name, window = listedWindow(name) }) => {
      const via = providers.find((each) => each.name === provider);
      const id = `${provider}/${name}`;
      return via ? { id, name, provider, gear, window, via, patience: new Patience(), lastHeardAt: 0 } : [];
    }),
  );
  const hideKeys = (text: string): string => keys.reduce((shown, key) => shown.replaceAll(key, '[key]'), text);
  return { models, providers, leftOut, hideKeys };
}
