import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

function compile(filename: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(`(function (exports, require, __filename) {${source}\n})`, { filename, cachedData });
}

/** V8 checks only the length of the source, so the cache begins with a copy of it. */
function fromCache(filename: string, source: Buffer, cache: string): Script | undefined {
  try {
    const stored = readFileSync(cache);
    if (!stored.subarray(0, source.length).equals(source)) return undefined;
    const script = compile(filename, source, stored.subarray(source.length));
    return script.cachedDataRejected ? undefined : script;
  } catch {
    // There is none yet, or another user made it.
    return undefined;
  }
}

/** Compiles every function, as the bytecode would else hold only those that this one run calls. */
function intoCache(filename: string, source: Buffer, cache: string): Script | undefined {
  const draft = `${cache}.${process.pid}`;
  try {
    accessSync(dirname(cache), constants.W_OK);
    const { setFlagsFromString } = require('node:v8');
    setFlagsFromString('--no-lazy');
    // Under its own name, V8 would hand back what it compiled when it rejected the old bytecode.
    const script = compile(`${filename} (whole)`, source);
    setFlagsFromString('--lazy');
    writeFileSync(draft, Buffer.concat([source, script.createCachedData()]));
    renameSync(draft, cache);
    return script;
  } catch {
    // A read-only install compiles each time.
    rmSync(draft, { force: true });
    return undefined;
  }
}

/**
 * A `require` for the scripts in a folder, which keeps each one's bytecode beside it, where it is as safe from an agent
 * as the code is. Node's own compile cache needs Node 22, and holds only the functions that the first call ran.
 */
export function bytecodeLoader(folder: string): (name: string) => unknown {
  const loaded = new Map<string, object>();
  return function load(name: string): unknown {
    if (!name.startsWith('./')) return require(name);
    const known = loaded.get(name);
    if (known) return known;
    const filename = join(folder, name);
    const source = readFileSync(filename);
    const cache = `${filename}.${process.version}-${process.arch}.cache`;
    const script =
      fromCache(filename, source, cache) ?? intoCache(filename, source, cache) ?? compile(filename, source);
    const exported = {};
    loaded.set(name, exported);
    script.runInThisContext()(exported, load, filename);
    return exported;
  };
}
