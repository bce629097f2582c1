import { createRequire } from 'node:module';
import type * as Hook from '../hosts/hooks/run.js';

const require = createRequire(import.meta.url);
const {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  renameSync,
  writeFileSync,
}: typeof import('node:fs') = require('node:fs');
const { Script }: typeof import('node:vm') = require('node:vm');

/**
 * Runs the hook's own bundle. Compiling it takes longer than running it, so the bytecode is kept beside it, where
 * it is as safe from an agent as the code is.
 */
export async function runQuickHook(bundle: URL, ...args: Parameters<typeof Hook.runHook>): Promise<void> {
  const filename = (require('node:url') as typeof import('node:url')).fileURLToPath(bundle);
  const cache = `${filename}.${process.version}-${process.arch}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(`(function (exports, require) {${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
  const exports = {} as typeof Hook;
  // The parts that it loads on demand require it back, and must get this very copy.
  require.cache[filename] = { exports, loaded: true } as NodeJS.Module;
  script.runInThisContext()(exports, createRequire(filename));
  await exports.runHook(...args);
  if (cachedData && !script.cachedDataRejected) return;
  try {
    // Asked first, as making the bytecode takes time.
    accessSync(new URL('.', bundle), constants.W_OK);
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only install compiles each time.
  }
}
