import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fields } from '../../json-fields.js';
import { hashOf } from '../../policy/hash.js';
import { namesIn } from '../../storage/folder.js';
import { makeLocalDir } from '../../storage/workspace.js';

/** Longer than a host waits for its hooks. */
const KEPT_MS = 60_000;

/**
 * Whether `command` is the one to answer an event that several installed commands may get. The first to ask is. Settings
 * cannot decide this, as a host may be started without some of them, and then no command would answer.
 */
export function claimsEvent(localDir: string, event: Fields, command: string): boolean {
  const folder = makeLocalDir(localDir, 'claims');
  const claim = join(folder, hashOf({ ...event, timestamp: undefined }));
  for (const file of namesIn(folder).map((name) => join(folder, name))) {
    const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (file !== claim && age > KEPT_MS) rmSync(file, { force: true });
  }
  try {
    writeFileSync(claim, command, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    // An equal event may come again, such as a second finish. The same command then answers it.
    return readFileSync(claim, 'utf8') === command;
  }
}
