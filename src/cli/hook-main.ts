import { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Hook from '../hosts/hooks/run.js';

// Built as CommonJS to dist/hook/cli.cjs, which takes `hook HOST [--watch]` only. `install` names it directly, which
// spares each call Node's ES module loader. Compiling the hook takes longer than running it, so its bytecode is kept
// beside it, where it is as safe from an agent as the code is.

const loaded = new Map<string, object>();

function compile(filename: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(`(function (exports, require, __filename) {${source}\n})`, { filename, cachedData });
}

/** V8 checks only the length of the source, so the cache begins with a copy of it. */
function fromCache(filename: string, source: Buffer, cache: string): Script | undefined {
  const stored = existsSync(cache) ? readFileSync(cache) : undefined;
  if (!stored?.subarray(0, source.length).equals(source)) return undefined;
  const script = compile(filename, source, stored.subarray(source.length));
  return script.cachedDataRejected ? undefined : script;
}

/** Compiles every function, as the bytecode would else hold only those that this one event calls. */
function intoCache(filename: string, source: Buffer, cache: string): Script | undefined {
  try {
    accessSync(__dirname, constants.W_OK);
    const { setFlagsFromString } = require('node:v8');
    setFlagsFromString('--no-lazy');
    // Under its own name, V8 would hand back what it compiled when it rejected the old bytecode.
    const script = compile(`${filename} (whole)`, source);
    setFlagsFromString('--lazy');
    writeFileSync(`${cache}.${process.pid}`, Buffer.concat([source, script.createCachedData()]));
    renameSync(`${cache}.${process.pid}`, cache);
    return script;
  } catch {
    // A read-only install compiles each time.
    return undefined;
  }
}

function load(name: string): object {
  if (!name.startsWith('./')) return require(name);
  const known = loaded.get(name);
  if (known) return known;
  const filename = join(__dirname, name);
  const source = readFileSync(filename);
  const cache = `${filename}.${process.version}-${process.arch}.cache`;
  const script = fromCache(filename, source, cache) ?? intoCache(filename, source, cache) ?? compile(filename, source);
  const exported = {};
  loaded.set(name, exported);
  script.runInThisContext()(exported, load, filename);
  return exported;
}

const [, host, watch] = process.argv.slice(2);
void (load('./hook.cjs') as typeof Hook).runHook(host as Hook.HookHostName, { watch: watch === '--watch' });
