import type { Audit } from '../audit/audit.js';
import type { Unreferenced } from '../audit/dead.js';
import { FEWEST_CLEAN_RUNS, type GateVerdict } from '../audit/gates.js';
import type { Pruned, Restored } from '../audit/io/prune.js';
import { describeCatch, describeFindings } from '../catches/describe.js';
import { plural } from '../format.js';
import { formatProblem } from '../problems.js';
import { colour } from './colour.js';
import { colourDiff } from './diff.js';
import { renderTable } from './table.js';

const CATCHES_SHOWN = 10;

export interface AuditReport extends Omit<Audit, 'evidence' | 'demotions'> {
  /** How many runs the verdicts rest on. */
  runs: number;
  /** A suggested diff of the levels file. */
  demotion?: string;
  pruned?: Pruned;
}

function why({ chain }: Unreferenced): string {
  return chain.length > 1 ? `only through ${chain.join(' → ')}` : 'nothing refers to it';
}

function renderDead({ unreferenced, pruned }: AuditReport): string {
  if (unreferenced.length === 0) return colour.green('Every suite, role and strategy is reached by a domain.');
  const table = renderTable(
    unreferenced.map((entry) => [entry.kind, entry.id, entry.file, colour.dim(why(entry))]),
    '  ',
  );
  const heading = colour.bold(`${pruned ? 'Pruned' : 'Unreferenced'} (${unreferenced.length})`);
  if (!pruned)
    return `${heading}\n${table}\n"tiergate audit --prune" removes them, once it has proved that nothing changes.`;
  const { profiles, members, files, before, after } = pruned.proof;
  return [
    `${heading}\n${table}`,
    `Byte-identical before and after: ${plural(profiles, 'profile')}, ${plural(members, 'member')} and their tool policies, in ${plural(files.length, 'emitted file')}.`,
    `  before  sha256 ${before}\n  after   sha256 ${after}`,
    `Copies are in ${pruned.backup}. "tiergate audit --restore" brings them back.`,
  ].join('\n');
}

function summaryOf({ verdict, required, fired, catches, findings, sentBack, catchRateUpTo = 0 }: GateVerdict): string {
  if (required) return 'it caught nothing, but where it fired the policy has no such gate or allows no lighter one';
  if (verdict === 'no evidence' && fired > 0)
    return `fired ${plural(fired, 'time')}; a verdict needs ${FEWEST_CLEAN_RUNS} runs of one tier`;
  if (verdict === 'no evidence') return 'it has not fired independently with a recorded result';
  if (verdict === 'keep')
    return `${plural(catches.length, 'catch', 'catches')}: ${describeFindings(findings)}; ${sentBack || 'none'} sent the work back`;
  const doubt = `${fired < 30 ? 'that proves little: ' : ''}it could still catch up to ${Math.ceil(catchRateUpTo * 1000) / 10}% of the time`;
  return `fired ${plural(fired, 'time')} and never changed a result; ${doubt} (95% confidence)`;
}

function detailsOf({ verdict, fired, catches, earlierCatches, selfChecks, unreadable }: GateVerdict): string[] {
  const counts = [
    verdict === 'keep' && fired > 0 && `fired ${plural(fired, 'time')} in these records`,
    earlierCatches > 0 && `held in its tiers by ${plural(earlierCatches, 'catch', 'catches')} before this period`,
    selfChecks > 0 && `${plural(selfChecks, 'self-approval')} not counted`,
    unreadable > 0 && `${plural(unreadable, 'check')} with no recorded result not counted`,
  ].filter(Boolean);
  return [
    ...catches.slice(-CATCHES_SHOWN).reverse().map(describeCatch),
    ...(catches.length > CATCHES_SHOWN ? [`and ${catches.length - CATCHES_SHOWN} earlier, listed by --json`] : []),
    ...(counts.length > 0 ? [colour.dim(counts.join('; '))] : []),
  ];
}

function renderGates({ gates, runs, demotion }: AuditReport): string {
  if (runs === 0 && gates.every(({ catches, earlierCatches }) => catches.length + earlierCatches === 0)) {
    return 'No evidence on any gate: no run is recorded. "tiergate audit --runs DIR" reads the records under DIR.';
  }
  const colours = { keep: colour.green, demote: colour.yellow, 'no evidence': colour.dim };
  const rows = gates.flatMap((gate) => [
    [gate.gate, colours[gate.verdict](gate.verdict), summaryOf(gate)],
    ...detailsOf(gate).map((detail) => ['', '', detail]),
  ]);
  const table = `${colour.bold(`Gates (${plural(runs, 'run')} read)`)}\n${renderTable(rows, '  ')}`;
  return demotion ? `${table}\n\nSuggested, and not applied:\n${colourDiff(demotion)}` : table;
}

export function renderAudit(report: AuditReport): string {
  const notes = report.notes.map((note) => `  ${formatProblem(note)}`);
  return [renderDead(report), notes.length > 0 && [colour.bold('Notes'), ...notes].join('\n'), renderGates(report)]
    .filter(Boolean)
    .join('\n\n');
}

export function renderRestored({ restored, skipped, backup }: Restored): string {
  return [
    ...restored.map((file) => `Restored ${file}`),
    ...skipped.map((file) => `Kept ${file}, which exists again; the pruned copy is in ${backup}`),
  ].join('\n');
}
