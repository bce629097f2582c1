import { accessSync, constants, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** Which file the cache was made from, and how its copy of the source is stored. */
type Header = [stamp: string, encoding: 'latin1' | 'utf16le', sourceBytes: number];

/** V8 checks only the length of the source. No edit or install can keep a file's change time, so that is compared. */
function stampOf(filename: string): string {
  const { size, ctimeMs } = statSync(filename);
  return `${size} ${ctimeMs}`;
}

function wrappedSource(filename: string): string {
  return `(function (exports, require, __filename) {${readFileSync(filename)}\n})`;
}

/** The cache holds the source as V8 keeps it in memory, because decoding UTF-8 takes as long as loading the bytecode. */
function fromCache(filename: string, cache: string): Script | undefined {
  try {
    const stored = readFileSync(cache);
    const start = stored.indexOf('\n') + 1;
    const [stamp, encoding, sourceBytes]: Header = JSON.parse(stored.toString('latin1', 0, start));
    if (stamp !== stampOf(filename)) return undefined;
    const end = start + sourceBytes;
    const script = new Script(stored.toString(encoding, start, end), { filename, cachedData: stored.subarray(end) });
    return script.cachedDataRejected ? undefined : script;
  } catch {
    // There is none yet, or another user made it.
    return undefined;
  }
}

/** Compiles every function, as the bytecode would else hold only those that this one run calls. */
function intoCache(filename: string, cache: string): Script | undefined {
  const draft = `${cache}.${process.pid}`;
  try {
    accessSync(dirname(cache), constants.W_OK);
    const stamp = stampOf(filename);
    const source = wrappedSource(filename);
    const { setFlagsFromString } = require('node:v8');
    setFlagsFromString('--no-lazy');
    // Under its own name, V8 would hand back what it compiled when it rejected the old bytecode.
    const script = new Script(source, { filename: `${filename} (whole)` });
    setFlagsFromString('--lazy');
    const encoding = /[\u0100-\uffff]/.test(source) ? 'utf16le' : 'latin1';
    const copy = Buffer.from(source, encoding);
    // An even length keeps two-byte characters aligned, which spares Node a copy of them.
    const header = JSON.stringify([stamp, encoding, copy.length] satisfies Header).padEnd(127);
    writeFileSync(draft, Buffer.concat([Buffer.from(`${header}\n`), copy, script.createCachedData()]));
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
    const cache = `${filename}.${process.version}-${process.arch}.cache`;
    const script =
      fromCache(filename, cache) ?? intoCache(filename, cache) ?? new Script(wrappedSource(filename), { filename });
    const exported = {};
    loaded.set(name, exported);
    script.runInThisContext()(exported, load, filename);
    return exported;
  };
}
