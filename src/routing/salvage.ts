const JSON_START = /^\s*(\{\s*("|$)|\[\s*([[{"\d-]|true|false|null|$))/;
const FENCE = /^ {0,3}```/gm;
// At the very end a full stop counts only after plain words: "3." may be the start of "3.14", and "= a." of "a.b".
const PROSE_END = /[。！？；\n]|[.!?;](?=\s)|[!?;]$|\.$(?<=(?:^|[\p{L}.,!?]\s)\p{L}{2,30}\.)/gu;
const STATEMENT_END = /[;}][ \t]*(?:\n|$)|[^\s,([{\\=+*&|:-][ \t]*\n/g;

function throughLast(pattern: RegExp, text: string): string {
  let end = 0;
  for (const match of text.matchAll(pattern)) end = match.index + match[0].length;
  return text.slice(0, end);
}

/** The members that arrived whole, with the brackets that were open around them closed again. */
function wholeMembers(text: string): string {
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
      if (!open) break;
    }
  }
  let closed = text.slice(0, kept.end);
  for (let each = kept.open; each; each = each.outer) closed += each.closer;
  return closed;
}

/** What can be trusted of an answer that broke off: up to its last whole JSON member, statement or sentence. */
export function lastWholeUnit(text: string): string {
  if (JSON_START.test(text)) return wholeMembers(text);
  const fences = [...text.matchAll(FENCE)];
  const openFence = fences.length % 2 === 1 ? fences.at(-1)?.index : undefined;
  if (openFence === undefined) return throughLast(PROSE_END, text).trimEnd();
  return (text.slice(0, openFence) + throughLast(STATEMENT_END, text.slice(openFence))).trimEnd();
}
