import { join, resolve } from 'node:path';
import { homedir } from '../guard/session/places.js';
import type { Host } from './host.js';

/** The folder of the user's own settings for a host. */
export function homeOf({ home }: Host): string {
  const moved = home?.variable && process.env[home.variable];
  return moved ? resolve(moved.replace(/^~(?=$|[\\/])/, homedir)) : join(homedir(), home?.folder ?? '');
}
