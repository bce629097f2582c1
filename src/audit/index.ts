export type { Evidence } from '../catches/evidence.schema.js';
export { type Audit, type AuditRecords, auditPolicy } from './audit.js';
export { type History, type HistoryQuery, readHistory } from './io/history.js';
export type { Run } from './run.js';
export { type JudgedRun, type JudgeOptions, judgeRuns, type RunsReport } from './runs.js';
