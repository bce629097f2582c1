import { join, resolve } from 'node:path';
import type { Host } from './host.js';

/** The folder of the user's own settings for a host. */
export function homeOf({ home }: Host): string {
  // Most hook calls do not need this module, and each would pay for loading it.
  const { homedir } = process.getBuiltinModule('node:os');
  const moved = home?.variable && process.env[home.variable];
  return moved ? resolve(moved.replace(/^~(?=$|[\\/])/, homedir)) : join(homedir(), home?.folder ?? '');
}
