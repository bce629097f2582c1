import { suggestName } from '../input/nearest.js';
import type { Located } from '../input/yaml.js';
import type { Problem } from '../problems.js';
import { GEARS } from '../tiers.js';
import type { ModelsFile } from './models.schema.js';

type Models = Located<ModelsFile>;

/** What the schema cannot see. No message quotes a URL or a variable's name, since a key may have been pasted there. */
export function checkModels(models: Models): Problem[] {
  return [...providerProblems(models), ...gearProblems(models), ...redisProblems(models)];
}

function urlOf(text: string, protocols: RegExp): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && protocols.test(url.protocol) ? url : undefined;
}

function* providerProblems({ value, locate }: Models): Generator<Problem> {
  for (const [name, { baseUrl, apiKeyEnv, forwardAuth }] of Object.entries(value.providers)) {
    const at = (key: string, cause: string, remedy?: string): Problem => ({
      ...locate(['providers', name, key]),
      cause: `providers.${name}.${key} ${cause}`,
      remedy,
    });
    const keyRemedy = 'Keep the key in the environment, and name its variable in apiKeyEnv.';
    const url = urlOf(baseUrl, /^https?:$/);
    if (!url) yield at('baseUrl', 'is not an http:// or https:// URL');
    else if (url.username || url.password) yield at('baseUrl', 'holds credentials', keyRemedy);
    if (apiKeyEnv && !/^[A-Za-z_]\w*$/.test(apiKeyEnv)) yield at('apiKeyEnv', 'is not a variable name', keyRemedy);
    if (apiKeyEnv && forwardAuth) yield at('forwardAuth', 'cannot be used with apiKeyEnv', 'Keep one of them.');
  }
}

function* gearProblems({ value, locate }: Models): Generator<Problem> {
  const known = Object.keys(value.providers);
  for (const gear of GEARS) {
    const listed = new Set<string>();
    for (const [index, { provider, model }] of value.gears[gear].entries()) {
      const path = ['gears', gear, index, 'provider'];
      const id = `${provider}/${model}`;
      if (!known.includes(provider)) {
        const cause = `gears.${gear} names the unknown provider "${provider}"`;
        yield { ...locate(path), cause, remedy: suggestName(provider, known) };
      }
      if (listed.has(id)) yield { ...locate(path), cause: `gears.${gear} lists ${id} twice` };
      listed.add(id);
    }
  }
}

function* redisProblems({ value: { redis }, locate }: Models): Generator<Problem> {
  if (!redis) return;
  if (!redis.url === !redis.urlEnv) yield { ...locate(['redis']), cause: 'redis needs either "url" or "urlEnv"' };
  if (redis.url && !urlOf(redis.url, /^rediss?:$/)) {
    yield { ...locate(['redis', 'url']), cause: 'redis.url is not a redis:// or rediss:// URL' };
  }
}
