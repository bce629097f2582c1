import { rmSync } from 'node:fs';
import { build, type Plugin } from 'rolldown';
import { ALIASES, quickBuiltins } from '../start-up.js';

function buildScripts(input: Record<string, string>, plugins: Plugin[]): Promise<unknown> {
  return build({
    input,
    platform: 'node',
    resolve: { alias: ALIASES },
    transform: { target: 'node20' },
    preserveEntrySignatures: 'allow-extension',
    plugins,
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

/** The hook once more as CommonJS, for `src/cli/hook-main.ts`: Node 20 can keep the bytecode of a script only. */
export async function generate(): Promise<void> {
  rmSync('dist/hook', { recursive: true, force: true });
  // Built apart, so that they share no chunk that each would have to load.
  await buildScripts({ cli: 'src/cli/hook-main.ts' }, []);
  await buildScripts({ hook: 'src/hosts/hooks/run.ts' }, [quickBuiltins]);
}
