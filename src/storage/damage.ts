import { InputError, type Problem } from '../problems.js';
import { fileError } from './text.js';

export type OnDamage = (problem: Problem) => void;

/** Reports why a record could not be read, so that the others still can be. A fault of ours is thrown on. */
export function reportDamage(file: string, error: unknown, onDamage: OnDamage): void {
  const explained = fileError(file, error);
  if (!(explained instanceof InputError)) throw explained;
  for (const problem of explained.problems) onDamage({ ...problem, file: problem.file ?? file });
}
