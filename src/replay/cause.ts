import type { Hit } from '../grading/task.js';

/** The grading rule that made a task heavy. */
export interface Cause extends Pick<Hit, 'rule' | 'kind'> {
  /** The words or the path that matched. Of a command nothing is kept, as it may hold a secret. */
  matched?: string;
}

export function causeOf({ rule, kind, text }: Pick<Hit, 'rule' | 'kind' | 'text'>): Cause {
  return { rule, kind, ...(kind !== 'command' && { matched: text }) };
}
