const CHARACTERS_PER_TOKEN = 4;

/** About four ASCII characters or one Chinese character to a token. A Chinese character is three bytes of UTF-8. */
function tokensOfSize(characters: number, bytes: number): number {
  const wide = Math.min(characters, (bytes - characters) / 2);
  return Math.ceil((characters - wide) / CHARACTERS_PER_TOKEN + wide);
}

/** The estimate for so many bytes of UTF-8, if all were Chinese. No other text gives more. */
export function mostTokensIn(bytes: number): number {
  return Math.ceil(bytes / 3);
}

export function estimateTokens(text: string): number {
  return tokensOfSize(text.length, Buffer.byteLength(text));
}

/** Pictures and sealed reasoning travel as base64, and cost far fewer tokens than their size suggests. */
function isEncoded(text: string): boolean {
  return text.length > 1000 && /^(data:[\w/+.-]+;base64,)?[\w+/=-]{512}/.test(text);
}

/** The tokens in the strings of a parsed request. Slower than `mostTokensIn`, and nearer the truth. */
export function tokensOfValue(root: unknown): number {
  let [characters, bytes] = [0, 0];
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'object' && value) for (const each of Object.values(value)) pending.push(each);
    if (typeof value !== 'string' || isEncoded(value)) continue;
    characters += value.length;
    bytes += Buffer.byteLength(value);
  }
  return tokensOfSize(characters, bytes);
}
