import { Kind, kindAt } from './characters.js';
import { ideographOf, makeWord, type Word, wordsOf } from './words.js';

/** A word or an ideograph, with its place in the original text. */
export interface Token {
  word: Word;
  start: number;
  end: number;
  /** The strongest pause between the token before and this one, as a `Kind`; 0 if there is none. */
  pause: number;
}

const END = makeWord('\n');
/** $1.50 and 2.5% look like versions, and are not. */
const AMOUNT = /^[$€£¥]\d+\.|\.\d+[%€元]$/;
const NUMBER = makeWord('0 ');

function isAlphanumeric(kind: number): boolean {
  return kind <= Kind.digit;
}

function endOfWord(text: string, start: number): number {
  let end = start + 1;
  for (; ; end++) {
    const kind = kindAt(text, end);
    if (isAlphanumeric(kind)) continue;
    const isInside =
      kind === Kind.silent
        ? kindAt(text, end + 1) === Kind.letter
        : kind === Kind.dot && kindAt(text, end - 1) === Kind.digit && kindAt(text, end + 1) === Kind.digit;
    if (!isInside) return end;
  }
}

/** A pasted log may hold a terminal's colour codes, whose last letter would stick to the next word. */
function endOfEscape(text: string, start: number): number {
  return start + 1 + (/^\[[\d;]*[a-z]/i.exec(text.slice(start + 1, start + 24).normalize('NFKC'))?.[0].length ?? 0);
}

/** Marks inside `deploy.sh`, `db:migrate` or `?id=1` are no pause. */
function pauseAt(text: string, index: number, kind: number): number {
  const isGlued = (kind === Kind.dot || kind === Kind.questionMark) && isAlphanumeric(kindAt(text, index + 1));
  if (isGlued) return 0;
  if (kind === Kind.dot) return Kind.stop;
  return kind >= Kind.listMark ? kind : 0;
}

/** The tokens of a stretch of text, and a last, empty one that carries the closing pause. */
export function tokenize(text: string, from = 0, to: number = text.length): Token[] {
  const tokens: Token[] = [];
  let pause: number = Kind.stop;
  for (let start = from; start < to; ) {
    const kind = kindAt(text, start);
    let end = start + 1;
    if (kind === Kind.ideograph) {
      tokens.push({ word: ideographOf(text.charCodeAt(start)), start, end, pause });
      pause = 0;
    } else if (isAlphanumeric(kind)) {
      end = endOfWord(text, start);
      const isAmount =
        kind === Kind.digit && AMOUNT.test(text.slice(Math.max(0, start - 1), end + 1).normalize('NFKC'));
      for (const word of isAmount ? [NUMBER] : wordsOf(text.slice(start, end))) {
        tokens.push({ word, start, end, pause });
        pause = 0;
      }
    } else if (kind === Kind.escape) end = endOfEscape(text, start);
    else if (kind > Kind.space && pause < Kind.lineBreak) pause = Math.max(pause, pauseAt(text, start, kind));
    start = end;
  }
  tokens.push({ word: END, start: to, end: to, pause: Math.max(pause, Kind.stop) });
  return tokens;
}

/** The key that a phrase is found by. It is empty for a phrase with no words, or with a pause that no match crosses. */
export function phraseKey(phrase: string): string {
  const tokens = tokenize(phrase).slice(0, -1);
  return tokens.slice(1).some(({ pause }) => breaksPhrase(pause)) ? '' : tokens.map(({ word }) => word.key).join('');
}

/** A colon does not, so that `tier: T3` and `db:migrate` are phrases. */
export function breaksPhrase(pause: number): boolean {
  return pause !== 0 && pause !== Kind.colon;
}
