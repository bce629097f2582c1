/** FNV-1a, then mixed so that the low bits depend on every character. Stored models rely on its values. */
export function hashText(text: string, seed = 0): number {
  let hash = 0x811c9dc5 ^ Math.imul(seed, 0x9e3779b1);
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** A short name for a text, which can be stored where the text may not. */
export function fingerprint(text: string): string {
  return [1, 2].map((seed) => hashText(text, seed).toString(16).padStart(8, '0')).join('');
}

/** A number in [0, 1) that looks random, and is the same for the same text and seed. */
export function drawFor(text: string, seed = 0): number {
  return hashText(text, seed) / 2 ** 32;
}
