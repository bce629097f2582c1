import { hashText } from './hash.js';

/** All that is known of a failure before acting. Nothing else may become a feature. */
export interface Failure {
  problem: string;
  verdict?: string;
  stderr?: string;
  meta?: Record<string, unknown>;
}

/** A sparse vector of hashed features. It holds no text. */
export interface Features {
  slots: number[];
  values: number[];
}

export const SLOTS = 4096;
/** The first slots hold quantities, which the learner standardises; the next hold categories; the rest, words. */
export const MEASURE_SLOTS = 128;
const FIRST_WORD_SLOT = 512;

const PROBLEM_CHARACTERS = 6000;
const STDERR_CHARACTERS = 2000;
const WORD = /\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\d+(?:[.,]\d+)*|[^\s\p{L}]/gu;
const HAN = /^\p{Script=Han}/u;
const CLAUSE_END = new Set('.,;?!。、');

type Vector = Map<number, number>;

function put(vector: Vector, name: string, value: number, from: number, to: number): void {
  const slot = from + (hashText(name) % (to - from));
  vector.set(slot, (vector.get(slot) ?? 0) + value);
}

function putMeasure(vector: Vector, name: string, value: number): void {
  put(vector, name, value, 0, MEASURE_SLOTS);
}

function putCategory(vector: Vector, name: string, value: unknown): void {
  put(vector, `${name}=${String(value).normalize('NFKC').trim().toLowerCase()}`, 1, MEASURE_SLOTS, FIRST_WORD_SLOT);
}

function putText(vector: Vector, field: string, text: string, length: number): void {
  const words = text.normalize('NFKC').toLowerCase().match(WORD) ?? [];
  const distinct = new Set<string>();
  let [numbers, clauses, previous] = [0, 0, ''];
  for (const word of words) {
    const isHan = word >= '\u2e80' && HAN.test(word);
    // Chinese has no spaces, so pairs of characters stand in for its words.
    distinct.add(isHan ? previous + word : word);
    previous = isHan ? word : '';
    if (word >= '0' && word < ':') numbers++;
    else if (CLAUSE_END.has(word)) clauses++;
  }
  const weight = 1 / Math.sqrt(distinct.size);
  for (const word of distinct) put(vector, field + word, weight, FIRST_WORD_SLOT, SLOTS);
  for (const [name, count] of Object.entries({ length, distinct: distinct.size, numbers, clauses })) {
    putMeasure(vector, field + name, Math.log1p(count));
  }
}

function putMeta(vector: Vector, name: string, value: unknown): void {
  const quantity = typeof value === 'string' && value.trim() ? Number(value) : value;
  if (typeof quantity === 'number' && Number.isFinite(quantity)) {
    // Logarithmic from a millionth upward, which suits both prices and counts.
    putMeasure(vector, name, Math.asinh(quantity * 1e6));
  } else if (typeof value === 'string' || typeof value === 'boolean') putCategory(vector, name, value);
}

export function featuresOf({ problem, verdict, stderr, meta = {} }: Failure): Features {
  const vector: Vector = new Map();
  const [task, error] = [problem, stderr ?? ''].map((text) => text.replaceAll('\r\n', '\n').trim()) as [string, string];
  putText(vector, 'problem:', task.slice(0, PROBLEM_CHARACTERS), task.length);
  if (error) putText(vector, 'stderr:', error.slice(-STDERR_CHARACTERS), error.length);
  if (verdict) putCategory(vector, 'verdict', verdict);
  for (const [name, value] of Object.entries(meta)) putMeta(vector, `meta:${name}`, value);
  // In slot order, so that a stored vector does not keep the order of the words.
  const slots = Array.from(Uint16Array.from(vector.keys()).sort());
  return { slots, values: slots.map((slot) => Math.round((vector.get(slot) ?? 0) * 1e4) / 1e4) };
}
