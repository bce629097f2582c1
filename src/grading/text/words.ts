import { simplified } from './characters.js';

/** A word or an ideograph, in the form that the vocabulary is searched by. */
export interface Word {
  /** A word's key ends in a space, so that no key is the start of another. */
  key: string;
  ideograph: boolean;
  /** It ended in -s, -ed or -ing, so it is not an imperative. */
  inflected: boolean;
  /** A serial number, which lets a cache index words in an array. */
  id: number;
}

const MOST_REMEMBERED = 50_000;
const LONGEST_WORD = 48;

/** Words whose ending is no inflection, or whose stem is another word. */
const UNINFLECTED =
  /^(cors|news|https|clustering|formatting|logging|naming|striped|rails|windows|setting|billing|staging|heading|spacing|wording|padding|pricing|landing|routing|listing|warning|meaning|embed|seed|feed|need|speed|bring|string|spring|thing|unused|missing|breaking|does|its|this)$/;

/** Without their last letter these would be other words. */
const KEEPS_ITS_END = /^((not|her|can|plan|stat|rat|cop|sit|suit|past|cut|quit|rol|strip)e|wall)$/;
const VERSION = /^v?\d+(\.\d+)+$|^v\d+$/;

/** Identifiers are split by their words and not by their capitals, so that letter case never changes a grade. */
const IDENTIFIER_WORD =
  'deployment|deploy|migration|migrate|production|prod|database|db|schema|table|column|oauth|auth|login|password|permission|role|token|secret|key|jwt|payment|pay|refund|billing|stripe|cluster|rollback|release|encrypt|decrypt|session|access|refresh|api|admin|user|order|account|data|service|controller|middleware|manager|handler|provider|filter|guard|config|client|helper|util|script|run|drop|delete|create|update|reset|rotate|check|verify|validate|process|handle|hash|switch|master|primary|purge|wipe|tenant|publish|get|to|all';
const IDENTIFIER_WORDS = IDENTIFIER_WORD.split('|');
const IDENTIFIER = new RegExp(`^(?:(?:${IDENTIFIER_WORD})s??){2,}$`);
const IDENTIFIER_PART = new RegExp(`(?:${IDENTIFIER_WORD})s??(?=(?:(?:${IDENTIFIER_WORD})s??)*$)`, 'g');

/** These mean the same wherever they stand in a long identifier. */
const UNMISTAKABLE_WORD =
  /((?:payment|password|permission|credential|migration|deployment|(?<!re)production|database|refund|oauth|authenticat(?:ion|ed?)|authori[sz](?:ation|ed?)|encrypt(?:ion|ed)?|(?:test|fixture)(?=s?$))s?)/;

const UNMISTAKABLE_ACRONYM = /(jwt|ldap|saml|rbac|oidc|csrf|^sso|^auth(?!or|ent|eli)|^token(?!i[sz]))/;

function singular(word: string): string {
  if (word.length < 4 || UNINFLECTED.test(word)) return word;
  if (word === 'goes') return 'go';
  return word.endsWith('ies') ? `${word.slice(0, -3)}y` : word.replace(/([^su])s$/, '$1');
}

function untensed(word: string): string {
  if (word.length < 5 || UNINFLECTED.test(word)) return word;
  return word.replace(/ied$/, 'y').replace(/([aeiouy].*)(?:ed|ing)$/, '$1');
}

let made = 0;

export function makeWord(key: string, { ideograph = false, inflected = false } = {}): Word {
  return { key, ideograph, inflected, id: made++ };
}

function toWord(folded: string): Word {
  // In the vocabulary, "v1" stands for any major version and "v1.0" for any longer one.
  if (VERSION.test(folded)) return makeWord(folded.includes('.') ? 'v1.0 ' : 'v1 ');
  const base = untensed(singular(folded));
  // "migrate" meets "migrat-ed", and "drop" meets "dropp-ed".
  const stem = KEEPS_ITS_END.test(base) ? base : base.replace(/(...)e$/, '$1').replace(/(..([^aeiou\d]))\2$/, '$1');
  return makeWord(`${stem} `, { inflected: base !== folded });
}

function splitIdentifier(word: string): string[] {
  // The pattern takes a millisecond to compile, and few words can match it.
  const mayBeJoined = IDENTIFIER_WORDS.some((first) => word.length > first.length + 1 && word.startsWith(first));
  if (word.length > 5 && mayBeJoined && IDENTIFIER.test(word)) return word.match(IDENTIFIER_PART) ?? [word];
  const parts = word.length > 12 ? word.split(UNMISTAKABLE_WORD) : [word];
  return parts.flatMap((part) => (part.length > 7 ? part.split(UNMISTAKABLE_ACRONYM) : part)).filter(Boolean);
}

function analyse(typed: string): Word[] {
  const folded = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['‘’\u00ad\u200b-\u200f\u2060\ufeff]/g, '');
  return splitIdentifier(folded).map(toWord);
}

const words = new Map<string, readonly Word[]>();
const ideographs = new Map<number, Word>();
const NOISE: readonly Word[] = [makeWord('? ')];

/** The words in a run of letters: one, unless it is an identifier such as `deployToProd`. */
export function wordsOf(typed: string): readonly Word[] {
  if (typed.length > LONGEST_WORD) return NOISE;
  let known = words.get(typed);
  if (!known) {
    if (words.size >= MOST_REMEMBERED) words.clear();
    known = analyse(typed);
    // A slice would keep the whole text that it was cut from alive; joining its characters makes a copy.
    words.set([...typed].join(''), known);
  }
  return known;
}

export function ideographOf(code: number): Word {
  let word = ideographs.get(code);
  if (!word) {
    word = makeWord(simplified(String.fromCharCode(code)), { ideograph: true });
    ideographs.set(code, word);
  }
  return word;
}
