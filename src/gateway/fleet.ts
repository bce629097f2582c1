import { InputError } from '../problems.js';
import { FirstTokenTimeout } from '../routing/first-token-timeout.js';
import type { Candidate } from '../routing/healing.js';
import type { ModelsFile } from '../routing/models.schema.js';
import { costUsd, listedWindow } from '../routing/pricing.js';
import { NO_USAGE } from '../routing/usage.js';
import { GEARS } from '../tiers.js';
import { connectionsTo, type Environment } from './connections.js';
import type { HostMarks } from './host-marks.js';
import { KeyHider } from './key-hider.js';
import { Provider } from './provider.js';

export interface Model extends Candidate {
  /** The provider's own name for it. */
  name: string;
  via: Provider;
  firstTokenTimeout: FirstTokenTimeout;
  lastHeardAt: number;
}

/** The models that can be called with the keys at hand. */
export interface Fleet {
  models: readonly Model[];
  providers: readonly Provider[];
  leftOut: readonly { provider: string; wire: string; variable: string }[];
  keyHider: KeyHider;
}

function checkPrices({ routing, prices }: ModelsFile, models: readonly Model[]): void {
  if (routing.tasks.maxUsd === undefined) return;
  const unpriced = models.filter(({ name }) => costUsd(NO_USAGE, name, prices, Date.now()) === undefined);
  if (unpriced.length === 0) return;
  throw new InputError({
    cause: `routing.tasks.maxUsd cannot be kept, as no price is known for ${unpriced.map(({ name }) => name).join(', ')}`,
    remedy: 'Add each under "prices" in the models file, with 0 for one that is free.',
  });
}

export async function fleetOf(file: ModelsFile, env: Environment, marks: HostMarks): Promise<Fleet> {
  const providers: Provider[] = [];
  const leftOut: Fleet['leftOut'][number][] = [];
  const keys: string[] = [];
  for (const [name, settings] of Object.entries(file.providers)) {
    const { apiKeyEnv: variable, wire } = settings;
    const key = variable && env[variable]?.trim();
    if (key && /[^ -~]/.test(key)) {
      const cause = `${variable} holds a line break or a character that is not ASCII, which no key does`;
      throw new InputError({ cause, remedy: 'Set it again, to the key alone.' });
    }
    if (variable && !key) leftOut.push({ provider: name, wire, variable });
    else providers.push(new Provider(name, settings, key, await connectionsTo(settings.baseUrl, env), marks));
    if (key) keys.push(key);
  }
  const models = GEARS.flatMap((gear) =>
    file.gears[gear].flatMap(({ provider, model: name, window = listedWindow(name) }) => {
      const via = providers.find((each) => each.name === provider);
      const id = `${provider}/${name}`;
      return via
        ? { id, name, provider, gear, window, via, firstTokenTimeout: new FirstTokenTimeout(), lastHeardAt: 0 }
        : [];
    }),
  );
  checkPrices(file, models);
  return { models, providers, leftOut, keyHider: new KeyHider(keys) };
}
