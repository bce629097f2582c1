import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { type BuildOptions, build, type OutputOptions } from 'rolldown';
import { thirdPartyNotices } from './notices.js';
import { ALIASES, loadAtFirstUse, phrasesFromFile } from './start-up.js';

/**
 * Each file costs time to load, so what the commands with a start-up target need is kept in few. Each group takes its
 * modules and their imports, less what a group above it took.
 */
const START_UP_GROUPS = {
  grader: /src[\\/](grading[\\/](grade|explain)|loading[\\/]snapshot|json)\.ts$/,
  planner: /src[\\/]compose\.ts$/,
  hook: /src[\\/]hosts[\\/](hooks[\\/]run|[^\\/]+[\\/]hook)\.ts$/,
  program: /src[\\/]cli[\\/](program|commands[\\/]grade)\.ts$/,
  vocabulary: /src[\\/]generated[\\/]vocabulary\.js$/,
  loader: /src[\\/]loading[\\/]load\.ts$/,
  composer: /src[\\/]cli[\\/]commands[\\/](compose|verify-tiers)\.ts$/,
};

/** Names are kept, so that a stack trace can be read. A script in ASCII takes half the memory, and so loads sooner. */
const COMPACT: OutputOptions = {
  minify: { compress: true, mangle: false, codegen: { asciiOnly: true } },
  comments: false,
};

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const COMMON: BuildOptions = {
  platform: 'node',
  // Development dependencies are bundled for a quick start; the others load only with the gateway.
  external: Object.keys(dependencies),
  resolve: { alias: ALIASES },
  transform: { target: 'node20' },
  preserveEntrySignatures: 'allow-extension',
  // The library's entry and the start-up groups hold some modules that others load on demand.
  checks: { ineffectiveDynamicImport: false },
};

const LIBRARY: BuildOptions = {
  ...COMMON,
  input: {
    index: 'src/index.ts',
    pi: 'src/hosts/pi/extension.ts',
    'pi-watching': 'src/hosts/pi/watching.ts',
    dsh: 'src/hosts/dsh/plugin.ts',
    opencode: 'src/hosts/opencode/plugin.ts',
  },
  transform: { ...COMMON.transform, define: { __filename: 'import.meta.filename' } },
  output: { ...COMPACT, dir: 'dist', chunkFileNames: 'chunks/[name].js' },
};

/** The command is CommonJS, which spares it Node's ES module loader, and lets Node 20 keep its bytecode. */
const LAUNCHER: BuildOptions = { ...COMMON, input: 'src/cli/main.ts', output: { file: 'dist/cli.cjs', format: 'cjs' } };
const COMMANDS: BuildOptions = {
  ...COMMON,
  input: { program: 'src/cli/program.ts', hook: 'src/hosts/hooks/run.ts' },
  plugins: [loadAtFirstUse, phrasesFromFile, thirdPartyNotices],
  output: {
    ...COMPACT,
    dir: 'dist',
    format: 'cjs',
    entryFileNames: 'cli/[name].cjs',
    chunkFileNames: 'cli/[name].cjs',
    dynamicImportInCjs: false,
    codeSplitting: { groups: Object.entries(START_UP_GROUPS).map(([name, test]) => ({ name, test })) },
  },
};

export async function bundle(): Promise<void> {
  for (const folder of ['dist/chunks', 'dist/cli']) rmSync(folder, { recursive: true, force: true });
  await Promise.all([LIBRARY, LAUNCHER, COMMANDS].map((options) => build(options)));
  chmodSync('dist/cli.cjs', 0o755);
}
