import { resolve } from 'node:path';
import type { Plugin } from 'rolldown';

/** yaml's Node build reads the environment for each token, and cannot be tree-shaken. */
export const ALIASES = {
  yaml: resolve('node_modules/yaml/browser/index.js'),
  // Its main file loads its parts in a way that a bundler cannot follow.
  'jsonc-parser': resolve('node_modules/jsonc-parser/lib/esm/main.js'),
};

const DEFERRED = '\0deferred:';

/** Parts of Node that are slow to load, each with the one function that these importers use, and most runs never call. */
const SLOW_BUILTINS: Record<string, { importers: RegExp; uses: string }> = {
  'node:crypto': { importers: /write-file-atomic/, uses: 'createHash' },
  'node:child_process': { importers: /commander/, uses: 'spawn' },
};

/** Loads each of them at its first use. */
export const quickBuiltins: Plugin = {
  name: 'quick-builtins',
  resolveId: {
    filter: { id: /^node:/ },
    handler: (id, importer = '') => (SLOW_BUILTINS[id]?.importers.test(importer) ? DEFERRED + id : null),
  },
  load: {
    filter: { id: new RegExp(`^${DEFERRED}`) },
    handler(shim) {
      const id = shim.slice(DEFERRED.length);
      const name = SLOW_BUILTINS[id]?.uses;
      return `exports.${name} = (...args) => require('${id}').${name}(...args);`;
    },
  },
};
