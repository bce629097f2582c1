import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type Plugin } from 'rolldown';

const LAZY_CRYPTO = '\0lazy-crypto';

/** Most hook calls hash nothing, and Node takes a while to load its crypto module. */
const lazyCrypto: Plugin = {
  name: 'lazy-crypto',
  resolveId: (id, importer) => (id === 'node:crypto' && importer !== LAZY_CRYPTO ? LAZY_CRYPTO : null),
  load: (id) => (id === LAZY_CRYPTO ? "exports.createHash = (name) => require('node:crypto').createHash(name);" : null),
};

/** The hook once more as CommonJS, for `src/cli/hook-main.ts`: Node 20 can keep the bytecode of a script only. */
export async function generate(): Promise<void> {
  rmSync('dist/hook', { recursive: true, force: true });
  await build({
    input: { cli: 'src/cli/hook-main.ts', hook: 'src/hosts/hooks/run.ts' },
    platform: 'node',
    resolve: { alias: { yaml: resolve('node_modules/yaml/browser/index.js') } },
    transform: { target: 'node20' },
    preserveEntrySignatures: 'allow-extension',
    plugins: [lazyCrypto],
    output: {
      dir: 'dist/hook',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name].cjs',
      dynamicImportInCjs: false,
      minify: true,
      comments: false,
    },
  });
}
