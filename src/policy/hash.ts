import { sha256 } from '@noble/hashes/sha2.js';

/** Not Node's own SHA-256, as loading `node:crypto` takes a tenth of a hook call. */
export function hashOf(value: unknown): string {
  return Buffer.from(sha256(Buffer.from(JSON.stringify(value)))).toString('hex');
}
