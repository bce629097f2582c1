import { rmSync } from 'node:fs';
import { build } from 'rolldown';
import { ALIASES, quickBuiltins } from '../start-up.js';

/** The hook once more as CommonJS, for `src/cli/hook-main.ts`: Node 20 can keep the bytecode of a script only. */
export async function generate(): Promise<void> {
  rmSync('dist/hook', { recursive: true, force: true });
  await build({
    input: { cli: 'src/cli/hook-main.ts', hook: 'src/hosts/hooks/run.ts' },
    platform: 'node',
    resolve: { alias: ALIASES },
    transform: { target: 'node20' },
    preserveEntrySignatures: 'allow-extension',
    plugins: [quickBuiltins],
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
