const EXTENSIONS = new Set(
  `c cc cfg cjs conf cpp cs css csv dart env ex exs go gradle graphql h hpp hs html ini ipynb java js json jsonl jsx kt
  less lock lua md mdx mjs mts php pl proto ps1 py rb rs rst scala scss sh sql svelte svg swift tf toml ts tsx txt vue
  xml yaml yml zig`.split(/\s+/),
);
const PRODUCT_NAME = /^(node|next|nuxt|vue|react|three|d3|chart|express|nest|ember)\.js$/i;
const BARE_NAME = /(^|\/)(Dockerfile|Makefile)$/;
const STATED_COUNT = /(?<![\w.])(\d{1,4}) ?(?:files\b|[个個份] ?(?:文件|檔案)(?![夹夾]))/gi;

function isFile(word: string): boolean {
  const dot = word.lastIndexOf('.');
  if (dot < 0) return BARE_NAME.test(word);
  return !word.startsWith('//') && !PRODUCT_NAME.test(word) && EXTENSIONS.has(word.slice(dot + 1).toLowerCase());
}

/** How many files a request names or counts, and its text with those names blanked out, position for position. */
export function findFiles(text: string): { files: number; prose: string } {
  const names = new Set<string>();
  const prose = text.replace(/[\w@./\\-]*[\w]|[@./\\-]+/g, (word, at: number) => {
    if (!isFile(word)) return word;
    // Of 说明.md only the extension is matched, so what stands before it tells such names apart.
    names.add(word.lastIndexOf('.') === 0 ? text.slice(Math.max(0, at - 2), at) + word : word.replace(/^\.\//, ''));
    return ' '.repeat(word.length);
  });
  let files = names.size;
  for (const [, count] of text.matchAll(STATED_COUNT)) files = Math.max(files, Number(count));
  return { files, prose };
}
