import { sum } from '../statistics.js';
import { recordOf, SEVERITIES, type Severity } from '../tiers.js';

export type Findings = Readonly<Record<Severity, number>>;

export function totalFindings(holders: readonly { findings: Findings }[]): Findings {
  return recordOf(SEVERITIES, (severity) => sum(holders.map(({ findings }) => findings[severity])));
}

export function countFindings(findings: Findings): number {
  return sum(Object.values(findings));
}
