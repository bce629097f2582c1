import { resolve } from 'node:path';
import type { Plugin } from 'rolldown';

/** yaml's Node build reads the environment for each token, and cannot be tree-shaken. */
export const ALIASES = { yaml: resolve('node_modules/yaml/browser/index.js') };

const SHIM = '\0shim:';

/** An ESM import of a built-in runs all its getters, which load streams, promises and more. `require` does not. */
const required = (id: string): string => `module.exports = require('${id}');`;

/** The module is loaded when its one function is first called, which most runs never do. */
const deferred =
  (name: string) =>
  (id: string): string =>
    `exports.${name} = (...args) => require('${id}').${name}(...args);`;

const SHIMS: Record<string, { importers: RegExp; code(id: string): string }> = {
  'node:fs': { importers: /src[\\/]/, code: required },
  'node:process': { importers: /chalk/, code: required },
  'node:crypto': { importers: /policy[\\/]hash\.ts$|write-file-atomic/, code: deferred('createHash') },
  'node:child_process': { importers: /commander/, code: deferred('spawn') },
};

/** Keeps the parts of Node that are slow to load off the start-up. */
export const quickBuiltins: Plugin = {
  name: 'quick-builtins',
  resolveId: {
    filter: { id: /^node:/ },
    handler: (id, importer = '') => (SHIMS[id]?.importers.test(importer) ? SHIM + id : null),
  },
  load: {
    filter: { id: new RegExp(`^${SHIM}`) },
    handler: (id) => SHIMS[id.slice(SHIM.length)]?.code(id.slice(SHIM.length)),
  },
};
