import { plural } from '../format.js';
import type { PolicyChange } from '../invariants/changes.js';
import { formatProblem } from '../problems.js';
import { ROUND_FIELDS } from '../tiers.js';
import type { CheckResult, Verification } from '../verify-tiers.js';
import { colour } from './colour.js';
import { renderTable } from './table.js';

function markOf({ status }: CheckResult): string {
  return { passed: colour.green('ok'), failed: colour.red('FAIL'), skipped: colour.yellow('skip') }[status];
}

export function describeChange({ kind, name, before, after }: PolicyChange): string {
  if (before === undefined) return `${kind} ${name} added: ${after}`;
  return after === undefined ? `${kind} ${name} removed: ${before}` : `${kind} ${name}: ${before} ⇒ ${after}`;
}

function renderChanges(changes: readonly PolicyChange[]): string {
  if (changes.length === 0) return 'No cell, case, vocabulary entry or setting differs from the base.';
  const lines = changes.map((change) => `  ${describeChange(change)}`);
  const legend = lines.some((line) => /\d\/\d+\/\d+\/\d/.test(line))
    ? [`  Rounds are ${ROUND_FIELDS.join(' / ')}.`]
    : [];
  return [colour.bold('Changes from the base'), ...lines, ...legend].join('\n');
}

export function summarize({ ok, checks, findings }: Verification): string {
  if (ok) return `All ${checks.length} checks passed.`;
  const failed = checks.filter(({ status }) => status === 'failed').length;
  return `${failed} of ${checks.length} checks failed, with ${plural(findings.length, 'finding')}.`;
}

export function renderVerification(verification: Verification): string {
  const { ok, checks, findings, changes } = verification;
  const rows = checks.flatMap((check) => [
    [markOf(check), check.id, check.claim + (check.examined > 0 ? colour.dim(` (${check.examined} checked)`) : '')],
    ...(check.notes ?? []).map((note) => ['', '', colour.dim(note)]),
  ]);
  return [
    renderTable(rows),
    changes && renderChanges(changes),
    findings.map((finding) => formatProblem({ ...finding, cause: `${finding.cause} [${finding.check}]` })).join('\n'),
    (ok ? colour.green : colour.red)(summarize(verification)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
