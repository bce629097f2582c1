import { SCRIPT_TABLE } from '../../generated/script-table.js';

/** What a character does in a text. The kinds from `listMark` on are pauses, weakest first. */
export const Kind = {
  letter: 1,
  digit: 2,
  /** Written without spaces, so each is a token. */
  ideograph: 3,
  /** Apostrophes and invisible characters, which do not end a word. */
  silent: 4,
  escape: 5,
  space: 6,
  dot: 7,
  listMark: 8,
  comma: 9,
  bracket: 10,
  colon: 11,
  lineBreak: 12,
  stop: 13,
  questionMark: 14,
} as const;

// Ranges, not Unicode properties: these take a millisecond to compile, which each hook call would pay.
const KINDS: readonly (readonly [RegExp, number])[] = [
  [/^[a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff]+$/, Kind.letter],
  [/^\d+$/, Kind.digit],
  [/^[\u3040-\u30fa\u3400-\u9fff\uac00-\ud7af]/, Kind.ideograph],
  [/['‘’\u00ad\u200b-\u200f\u2060\ufeff]/, Kind.silent],
  [/^\.$/, Kind.dot],
  [/[、+&]/, Kind.listMark],
  [/[,|→⇒—]|\.\./, Kind.comma],
  [/[()[\]{}【】]/, Kind.bracket],
  [/:/, Kind.colon],
  [/[\n\r\u2028\u2029]/, Kind.lineBreak],
  [/[。;!]/, Kind.stop],
  [/\?/, Kind.questionMark],
];

const ESCAPE = 0x1b;
const kinds = new Uint8Array(0x10000);

const [FIRST_HAN, LAST_HAN] = [0x4e00, 0x9fff];
kinds.fill(Kind.ideograph, FIRST_HAN, LAST_HAN + 1);

function classify(code: number): number {
  const folded = String.fromCharCode(code).normalize('NFKC').toLowerCase();
  const kind = KINDS.find(([pattern]) => pattern.test(folded))?.[1] ?? (code === ESCAPE ? Kind.escape : Kind.space);
  kinds[code] = kind;
  return kind;
}

/** The kind of the character at `index`. Past the end of the text it is a stop. */
export function kindAt(text: string, index: number): number {
  if (index >= text.length) return Kind.stop;
  const code = text.charCodeAt(index);
  return kinds[code] || classify(code);
}

export function simplified(ideograph: string): string {
  const standard = ideograph.normalize('NFKC').charAt(0);
  return SCRIPT_TABLE.to[SCRIPT_TABLE.from.indexOf(standard)] ?? standard;
}
