import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'rolldown';

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Pi finds its themes and its package.json from where each of its modules lies. */
const keepLocations = {
  name: 'keep-locations',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, id) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(id).href)),
  },
};

/**
 * Pi spends most of a short run on finding its thousands of modules, and the tests start it dozens of times. So they
 * start the same code from a bundle, which is made once for each lockfile. The conformance suite runs Pi as installed.
 */
export async function setup(project) {
  const inputs = [inRepo(''), readFileSync(inRepo('package-lock.json')), readFileSync(new URL(import.meta.url))];
  const folder = inRepo(`node_modules/.cache/pi-${createHash('sha256').update(inputs.join()).digest('hex')}`);
  if (!existsSync(folder)) {
    const draft = `${folder}.${process.pid}`;
    await build({
      input: inRepo('node_modules/@mariozechner/pi-coding-agent/dist/cli.js'),
      platform: 'node',
      plugins: [keepLocations],
      logLevel: 'silent',
      output: {
        dir: draft,
        entryFileNames: '[name].mjs',
        chunkFileNames: '[name]-[hash].mjs',
        comments: false,
        minify: { compress: false, mangle: false, codegen: { asciiOnly: true } },
      },
    });
    renameSync(draft, folder);
  }
  project.provide('pi', `${folder}/cli.mjs`);
}
