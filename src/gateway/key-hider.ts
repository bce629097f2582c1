import type { Headers } from './client.js';

/** Anything shorter is a placeholder, and hiding it would garble ordinary words. */
const SHORTEST_KEY = 6;

/** A character as itself, as JSON or a URL escapes it, or as an HTML entity. Quoted JSON repeats the backslash. */
function spellingsOf(character: string): string {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  return `(?:\\\\{0,7}\\x${hex}|\\\\{1,4}u00${hex}|%(?:25)?${hex}|&#(?:${code}|x${hex});)`;
}

/** Takes the providers' keys out of what a provider sends back. */
export class KeyHider {
  readonly #pattern: RegExp;

  /** The keys are printable ASCII. */
  constructor(keys: readonly string[]) {
    const longestFirst = keys.filter(({ length }) => length >= SHORTEST_KEY).sort((a, b) => b.length - a.length);
    const patterns = [...new Set(longestFirst)].map((key) => Array.from(key, spellingsOf).join(''));
    this.#pattern = new RegExp(patterns.join('|') || '(?!)', 'gi');
  }

  inText(text: string): string {
    return text.replace(this.#pattern, '[key]');
  }

  /** A header whose name or value holds a key is left out. */
  holdsKey(name: string, value: Headers[string]): boolean {
    return `${name} ${value}`.search(this.#pattern) >= 0;
  }
}
