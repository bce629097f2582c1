import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type Plugin } from 'rolldown';
import { thirdPartyNotices } from './notices.js';

const ENTRIES = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  pi: 'src/hosts/pi/extension.ts',
  dsh: 'src/hosts/dsh/plugin.ts',
};

/**
 * Node takes about a millisecond for each file that it loads, so what the commands with a start-up target need is
 * kept in few. Each group takes its modules and their imports, less what a group above it took.
 */
const START_UP_GROUPS = {
  grader: /src[\\/](grading[\\/](grade|explain)|policy[\\/]snapshot|json)\.ts$/,
  planner: /src[\\/]compose\.ts$/,
  hook: /src[\\/]hosts[\\/]hooks[\\/]run\.ts$/,
  program: /src[\\/]cli[\\/](program|commands[\\/]grade)\.ts$/,
  vocabulary: /src[\\/]generated[\\/]vocabulary\.js$/,
  loader: /src[\\/]policy[\\/]load\.ts$/,
  composer: /src[\\/]cli[\\/]commands[\\/](compose|verify-tiers)\.ts$/,
};

const SHIM = '\0shim:';

/** Stand-ins that keep parts of Node which are slow to load off the start-up. */
const SHIMS: Record<string, { importers: RegExp; code: string }> = {
  // An ESM import of a built-in runs all its getters, which load streams, promises and Web Crypto.
  'node:fs': { importers: /src[\\/]/, code: "module.exports = require('node:fs');" },
  'node:crypto': { importers: /src[\\/]/, code: "module.exports = require('node:crypto');" },
  // commander loads this, and the network stack with it, for a feature that is not used here.
  'node:child_process': {
    importers: /commander/,
    code: "exports.spawn = (...args) => require('node:child_process').spawn(...args);",
  },
};

const quickBuiltins: Plugin = {
  name: 'quick-builtins',
  resolveId: {
    filter: { id: /^node:/ },
    handler: (id, importer = '') => (SHIMS[id]?.importers.test(importer) ? SHIM + id : null),
  },
  load: { filter: { id: new RegExp(`^${SHIM}`) }, handler: (id) => SHIMS[id.slice(SHIM.length)]?.code },
};

export async function bundle(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  rmSync('dist/chunks', { recursive: true, force: true });
  await build({
    input: ENTRIES,
    platform: 'node',
    // Development dependencies are bundled for a quick start; the others load only with the gateway.
    external: Object.keys(dependencies),
    // yaml's Node build reads the environment for each token, and cannot be tree-shaken.
    resolve: { alias: { yaml: resolve('node_modules/yaml/browser/index.js') } },
    transform: { target: 'node20', define: { __filename: 'import.meta.filename' } },
    preserveEntrySignatures: 'allow-extension',
    plugins: [quickBuiltins, thirdPartyNotices],
    output: {
      dir: 'dist',
      chunkFileNames: 'chunks/[name].js',
      // Names are kept, so that a stack trace can be read.
      minify: { compress: true, mangle: false },
      comments: false,
      codeSplitting: { groups: Object.entries(START_UP_GROUPS).map(([name, test]) => ({ name, test })) },
    },
  });
}
