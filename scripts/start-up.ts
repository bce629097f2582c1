import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'rolldown';

export const ALIASES = {
  // yaml's Node build reads the environment for each token, and cannot be tree-shaken.
  yaml: resolve('node_modules/yaml/browser/index.js'),
  // Its main file loads its parts in a way that a bundler cannot follow.
  'jsonc-parser': resolve('node_modules/jsonc-parser/lib/esm/main.js'),
};

interface SlowModule {
  id: RegExp;
  importers: RegExp;
  /** The only functions that these importers use. */
  uses: string[];
  /** A part of Node, or the name of the script that the module becomes. */
  from: string;
  /** What that script is built from. */
  entry?: string;
}

const DEFERRED = '\0deferred:';

/** Modules that are slow to load, and that many runs never call: a prompt has no shell line. */
const SLOW_MODULES: SlowModule[] = [
  { id: /^node:crypto$/, importers: /write-file-atomic/, uses: ['createHash'], from: 'node:crypto' },
  { id: /^node:child_process$/, importers: /commander/, uses: ['spawn'], from: 'node:child_process' },
  { id: /^unbash$/, importers: /src/, uses: ['parse', 'forEachChild'], from: './unbash.cjs', entry: 'unbash' },
];

/** Loads each of them at its first use. */
export const loadAtFirstUse: Plugin = {
  name: 'load-at-first-use',
  buildStart() {
    for (const { entry, from } of SLOW_MODULES)
      if (entry)
        this.emitFile({ type: 'chunk', id: entry, fileName: `cli/${from.slice(2)}`, preserveSignature: 'strict' });
  },
  resolveId: {
    filter: { id: SLOW_MODULES.map(({ id }) => id).concat(/^\.\/[\w-]+\.cjs$/) },
    handler(id, importer = '') {
      if (importer.startsWith(DEFERRED)) return { id, external: true };
      const index = SLOW_MODULES.findIndex((each) => each.id.test(id) && each.importers.test(importer));
      return index < 0 ? null : DEFERRED + index;
    },
  },
  load: {
    filter: { id: new RegExp(`^${DEFERRED}`) },
    handler(shim) {
      const { uses, from } = SLOW_MODULES[Number(shim.slice(DEFERRED.length))] as SlowModule;
      return uses.map((name) => `exports.${name} = (...args) => require('${from}').${name}(...args);`).join('\n');
    },
  },
};

const PHRASES_FILE = 'builtin-phrases.utf16';

/** The phrases are half a megabyte that only a text needs. A file in V8's own encoding loads sooner than a script. */
export const phrasesFromFile: Plugin = {
  name: 'phrases-from-file',
  load: {
    filter: { id: /generated[\\/]builtin-phrases\.js$/ },
    async handler(id) {
      const { builtinPhrases } = await import(pathToFileURL(id).href);
      this.emitFile({
        type: 'asset',
        fileName: `cli/${PHRASES_FILE}`,
        source: Buffer.from(builtinPhrases(), 'utf16le'),
      });
      return `import { readFileSync } from 'node:fs';
import { join } from 'node:path';
let phrases;
export const builtinPhrases = () => (phrases ??= readFileSync(join(__filename, '../${PHRASES_FILE}'), 'utf16le'));`;
    },
  },
};
