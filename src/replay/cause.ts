import { type Hit, sourceOf } from '../grading/task.js';

const OUTSIDE = /^(?:[/~]|[a-z]:\/)/i;

/** The grading rule that made a task heavy. */
export interface Cause extends Pick<Hit, 'rule' | 'kind'> {
  /** The path or the size that matched. On request, also the words or the command. */
  matched?: string;
}

/** A path outside the project may name a person or hold a secret, so it is kept only on request. */
export function shownPath(path: string, keepText?: boolean): string {
  return keepText || !OUTSIDE.test(path) ? path : 'a file outside the project';
}

/** A rule such as "rotate ... key" also matches what stands between its words, and that may be the key. */
export function causeOf(hit: Pick<Hit, 'rule' | 'kind' | 'text'>, keepText?: boolean): Cause {
  const { rule, kind, text } = hit;
  const isTyped = ['words', 'command'].includes(sourceOf(hit));
  return isTyped && !keepText ? { rule, kind } : { rule, kind, matched: shownPath(text, keepText) };
}
