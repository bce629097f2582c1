export { type CommandInspection, inspectCommand } from './commands.js';
export { explainGrade } from './explain.js';
export { gradeChange, type TaskWithDiff } from './finished.js';
export { type GradeOptions, gradeTask } from './grade.js';
export { listNegations, listTerms } from './listing.js';
export type { GradingRules, ListedPhrase, ListedTerm } from './rules.js';
export type { Basis, Grade, Hit, Span, Task } from './task.js';
