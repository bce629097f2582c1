import type { Finding } from '../invariants/check.js';
import type { Verification } from '../verify-tiers.js';
import { describeChange, summarize } from './verification.js';

// The runner reads any line that starts with "::" as a command, so a user's text must stay on its line.
function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return text.replace(/[%\r\n:,]/g, encodeURIComponent);
}

function annotate({ check, file, line = 1, column, cause, remedy }: Finding): string {
  const place = `file=${escapeProperty(file)},line=${line}${column ? `,col=${column}` : ''}`;
  return `::error ${place},title=${escapeProperty(`tiergate ${check}`)}::${escapeData(`${cause}\n${remedy}`)}`;
}

export function renderGithub(verification: Verification): string {
  const { findings, changes = [] } = verification;
  const changed = changes.map(describeChange).join('\n');
  return [
    ...findings.map(annotate),
    ...(changed ? [`::notice title=Policy changes::${escapeData(changed)}`] : []),
    summarize(verification),
  ].join('\n');
}
