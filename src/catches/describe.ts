import { plural } from '../format.js';
import { isLight, SEVERITIES } from '../tiers.js';
import type { Catch } from './evidence.schema.js';
import { countFindings, type Findings } from './findings.js';

const LONGEST_NAME = 60;

/** Text from a record, cut to a length and with no character that a terminal would obey. */
export function printableUpTo(longest: number, text: string): string {
  const characters = [...text.slice(0, 2 * longest + 2).replace(/[\p{Cc}\p{Cf}]/gu, ' ')];
  return characters.length > longest ? `${characters.slice(0, longest).join('')}…` : characters.join('');
}

export function printable(name: string): string {
  return printableUpTo(LONGEST_NAME, name);
}

/** `1 high, 2 low`, the most severe first. */
export function listFindings(findings: Findings): string {
  return SEVERITIES.filter((severity) => findings[severity] > 0)
    .map((severity) => `${findings[severity]} ${severity}`)
    .reverse()
    .join(', ');
}

export function describeFindings(findings: Findings): string {
  const count = countFindings(findings);
  return count > 0 ? `${plural(count, 'finding')} (${listFindings(findings)})` : 'no new finding';
}

export function describeCatch({ run, task, tier, sentBack, findings }: Catch): string {
  const grade = isLight(tier) ? `graded ${tier}: possible under-grading` : tier;
  return `run ${printable(run)} (${grade}), task ${printable(task)}: ${describeFindings(findings)}; ${sentBack ? 'sent the work back' : 'let the work through'}`;
}
