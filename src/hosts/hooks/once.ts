import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../guard/session/session.js';
import type { Fields } from '../../json-fields.js';
import { hashOf } from '../../policy/hash.js';
import { namesIn } from '../../storage/folder.js';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import { makeLocalDir } from '../../storage/workspace.js';
import { homeOf } from '../home.js';
import type { Host } from '../host.js';
import { type GuardMode, mainCheckout } from '../project-list.js';
import type { HookOptions } from './mode.js';

/** Longer than a host waits for its hooks. */
const KEPT_MS = 60_000;

/**
 * Whether `command` is the one to answer an event that several installed commands may get. The first to ask is. Settings
 * cannot decide this, as a host may be started without some of them, and then no command would answer.
 */
function claimsEvent(localDir: string, event: Fields, command: string): boolean {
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

/** The mode of each set of a host's hooks, in the user's settings and in those of these folders. */
function modesIn(host: Host, folders: string[]): GuardMode[] {
  if (!host.hookFiles) return [];
  const { user, ...ofProject } = host.hookFiles;
  const inFolder = (folder: string): string[] => Object.values(ofProject).map((file) => join(folder, file));
  const files = [join(homeOf(host), user), ...folders.flatMap(inFolder)];
  return [...new Set(files)].flatMap((file) => {
    const flags = new RegExp(` hook ${host.id}((?: --\\w+)*)`).exec(readTextIfPresent(file, 8 * MEBIBYTE) ?? '')?.[1];
    return flags === undefined ? [] : flags.includes('--watch') ? 'watch' : 'enforce';
  });
}

/**
 * A host runs every hook that it finds, and each event must count once. Its own hooks come before borrowed ones, and
 * those that enforce before those that watch.
 */
export function isOwnToAnswer(
  named: Host,
  sender: Host,
  { workspace, watch }: Session,
  sent: Fields,
  options: HookOptions,
): boolean {
  const { project, localDir } = workspace;
  if (sender !== named && modesIn(sender, [project]).length > 0) return false;
  // A worktree may also get the hooks of its main checkout.
  const modes = named.hookFiles ? modesIn(named, [project, mainCheckout(project)]) : [];
  if (modes.length < 2) return true;
  if (watch && modes.includes('enforce')) return false;
  return claimsEvent(localDir, sent, JSON.stringify([process.argv, options]));
}
