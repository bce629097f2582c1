const JSON_START = /^\s*(\{\s*("|$)|\[\s*([[{"\d-]|true|false|null|$))/;
const FENCE = /^ {0,3}(?:```|~~~)[^\n]*\n?/gm;
const PROSE_END = new RegExp(
  [
    /[。！？；][”’」』）]*|\n/,
    /[!?;](?=\s|$)/,
    // Not the stop of an abbreviation, nor of a list's number.
    /\.(?=\s)(?<!\b(?:e\.g|i\.e|vs|cf|Mr|Mrs|Ms|Dr)\.|(?:^|\n) {0,8}\d{1,3}\.)/,
    // At the very end, only after plain words: "3." may be the start of "3.14", and "= a." of "a.b".
    /\.$(?<=(?:^|[\p{L}.,!?]\s)\p{L}{3,30}\.)/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
/** Comments and strings are matched only to be passed over. A string with no end takes the rest of its line. */
const CODE_TOKEN = /(?:\/\/|# )[^\n]*|"(?:[^"\\\n]|\\.){0,4096}"?|'(?:[^'\\\n]|\\.){0,4096}'?|`[^`]*`?|[()[\]{};\n]/g;
const GOES_ON = /[,([{\\=+*&|:.?-]$/;

/** A sentence does not end inside brackets, such as those of `for (a; b; c)`. A new paragraph forgives an open one. */
function wholeSentences(text: string): string {
  let [end, depth, read] = [0, 0, 0];
  for (const { 0: stop, index } of text.matchAll(PROSE_END)) {
    for (; read < index; read++) {
      if (text[read] === '(') depth++;
      else if (text[read] === ')') depth = Math.max(0, depth - 1);
    }
    if (text.startsWith('\n\n', index)) depth = 0;
    if (depth === 0) end = index + stop.length;
  }
  return text.slice(0, end);
}

/** A statement ends with its line, or with a last semicolon, unless it is inside a call, a list or a string. */
function wholeStatements(code: string): string {
  const open: string[] = [];
  let [end, lineStart] = [0, 0];
  for (const { 0: token, index } of code.matchAll(CODE_TOKEN)) {
    if (token === '(' || token === '[' || token === '{') open.push(token);
    else if (token === ')' || token === ']' || token === '}') open.pop();
    const mayEnd = (open.at(-1) ?? '{') === '{';
    if (token === ';' && mayEnd && index === code.length - 1) end = code.length;
    if (token !== '\n') continue;
    const line = code.slice(lineStart, index).trimEnd();
    if (mayEnd && line && !GOES_ON.test(line.slice(-1))) end = index;
    lineStart = index + 1;
  }
  return code.slice(0, end);
}

/**
 * The members that arrived whole, with the brackets that were open around them closed again. Undefined for text that
 * only begins like JSON, such as "[1] See the note."
 */
function wholeMembers(text: string): string | undefined {
  if (!JSON_START.test(text)) return undefined;
  interface Open {
    closer: string;
    outer?: Open;
  }
  let open: Open | undefined;
  let kept: { end: number; open?: Open } = { end: 0 };
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      else inString = character !== '"';
    } else if (character === '"') inString = true;
    else if (character === '{' || character === '[') open = { closer: character === '{' ? '}' : ']', outer: open };
    else if (character === ',') kept = { end: at, open };
    else if (character === open?.closer) {
      open = open?.outer;
      kept = { end: at + 1, open };
      if (!open && text.slice(at + 1).trim()) return undefined;
    }
  }
  let closed = text.slice(0, kept.end);
  for (let each = kept.open; each; each = each.outer) closed += each.closer;
  return closed;
}

/** What can be trusted of an answer that broke off: up to its last whole JSON member, statement or sentence. */
export function lastWholeUnit(text: string): string {
  const members = wholeMembers(text);
  if (members !== undefined) return members;
  const fences = [...text.matchAll(FENCE)];
  const last = fences.at(-1);
  const [start, rest] = last ? [last.index, text.slice(last.index + last[0].length)] : [0, text];
  const before = text.slice(0, text.length - rest.length);
  if (fences.length % 2 === 0) return (before + wholeSentences(rest)).trimEnd();
  const code = wholeMembers(rest) ?? wholeStatements(rest);
  return (code ? before + code : text.slice(0, start)).trimEnd();
}
