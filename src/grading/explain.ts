import type { Grade } from './task.js';

/** One line that says why a task has its tier. */
export function explainGrade({ tier, basis, hits }: Grade): string {
  return `${tier} by ${basis}${hits.map((hit) => ` "${hit.text}"`).join(',')}`;
}
