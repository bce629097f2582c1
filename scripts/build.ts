import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import glob from 'fast-glob';

// Each step may import what an earlier one wrote, so they are loaded one at a time, in name order.
for (const step of readdirSync('scripts/generate').sort()) {
  await (await import(`./generate/${step}`)).generate();
}

const entries = {
  cli: 'src/cli/main.ts',
  index: 'src/index.ts',
  pi: 'src/hosts/pi/extension.ts',
  dsh: 'src/hosts/dsh/plugin.ts',
};

for (const stale of await glob(['dist/*.js', 'dist/chunks/*'])) rmSync(stale);
await build({
  entryPoints: Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file))),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Development dependencies are bundled for a quick start; the others load only with the gateway.
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module';const require = __createRequire(import.meta.url);",
  },
  define: { __filename: 'import.meta.filename' },
  logLevel: 'warning',
});
