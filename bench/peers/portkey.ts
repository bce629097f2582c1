import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Contender } from '../support/load.js';

const FOLDER = fileURLToPath(new URL('installed', import.meta.url));
const SERVER = join(FOLDER, 'node_modules/@portkey-ai/gateway/build/start-server.js');
const MANIFEST = {
  private: true,
  dependencies: { '@portkey-ai/gateway': '1.15.2' },
  // With later versions, Portkey answers every stream with a 500.
  overrides: { '@hono/node-server': '1.13.8' },
};

/** Portkey with a primary and a fallback. The first run installs it, apart from this project's own dependencies. */
export function portkey(upstream: string): Contender {
  if (!existsSync(SERVER)) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(join(FOLDER, 'package.json'), JSON.stringify(MANIFEST));
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd: FOLDER,
      stdio: ['ignore', 2, 2],
    });
  }
  const target = (model: string): object => ({
    provider: 'openai',
    api_key: 'unused',
    custom_host: upstream,
    override_params: { model },
  });
  const preload = fileURLToPath(new URL('loopback.cjs', import.meta.url));
  return {
    name: 'Portkey 1.15.2',
    args: (port) => ['-r', preload, SERVER, `--port=${port}`, '--headless'],
    headers: {
      'x-portkey-config': JSON.stringify({ strategy: { mode: 'fallback' }, targets: ['small', 'big'].map(target) }),
    },
  };
}
