import { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Hook from '../hosts/hooks/run.js';

// Built as CommonJS to dist/hook/cli.cjs, which takes `hook HOST [--watch]` only. `install` names it directly, which
// spares each call Node's ES module loader. Compiling the hook takes longer than running it, so its bytecode is kept
// beside it, where it is as safe from an agent as the code is.

const filename = join(__dirname, 'hook.cjs');
const cache = `${filename}.${process.version}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(`(function (exports, require) {${readFileSync(filename, 'utf8')}\n})`, {
  filename,
  cachedData,
});

function keepBytecode(): void {
  if (cachedData && !script.cachedDataRejected) return;
  try {
    // Asked first, as making the bytecode takes time.
    accessSync(__dirname, constants.W_OK);
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only install compiles each time.
  }
}

const hook = {} as typeof Hook;
const load = createRequire(filename);
// The parts that it loads on demand require it back, and must get this very copy.
load.cache[filename] = { exports: hook, loaded: true } as NodeJS.Module;
script.runInThisContext()(hook, load);
const [, host, watch] = process.argv.slice(2);
void hook.runHook(host as Hook.HookHostName, { watch: watch === '--watch' }).then(keepBytecode);
