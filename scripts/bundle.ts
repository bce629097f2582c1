import { readFileSync, rmSync } from 'node:fs';
import { build } from 'rolldown';
import { thirdPartyNotices } from './notices.js';
import { ALIASES, quickBuiltins } from './start-up.js';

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
  program: /src[\\/]cli[\\/](program|commands[\\/]grade)\.ts$/,
  vocabulary: /src[\\/]generated[\\/]vocabulary\.js$/,
  loader: /src[\\/]policy[\\/]load\.ts$/,
  composer: /src[\\/]cli[\\/]commands[\\/](compose|verify-tiers)\.ts$/,
};

export async function bundle(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  rmSync('dist/chunks', { recursive: true, force: true });
  await build({
    input: ENTRIES,
    platform: 'node',
    // Development dependencies are bundled for a quick start; the others load only with the gateway.
    external: Object.keys(dependencies),
    resolve: { alias: ALIASES },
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
