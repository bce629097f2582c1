import { type GuardEntry, SEVERITIES } from '../guard/ledger-entries.js';
import { isGate } from '../planning/steps.js';
import { GATES, recordOf } from '../tiers.js';
import { countFindings, emptyRun, NO_FINDINGS, type Run, resultOf, totalFindings } from './run.js';

type RoundEntry = Extract<GuardEntry, { kind: 'round' }>;

export interface GuardedTask {
  run: Run;
  /** The session's transcript, which the session's other tasks share. */
  transcript?: string;
  memberTranscripts?: string[];
}

function addRound(run: Run, entry: RoundEntry): void {
  const { gate, at, verdict } = entry;
  const earlier = totalFindings(run.checks.filter((check) => check.gate === gate));
  // The ledger holds counts, not findings, so only a rise above the earlier rounds is surely new.
  const fresh = recordOf(SEVERITIES, (severity) => Math.max(0, entry.findings[severity] - earlier[severity]));
  const findings = countFindings(fresh) > 0 ? fresh : NO_FINDINGS;
  const round = run.rounds[gate] + 1;
  if (round === 1) run.members++;
  run.rounds = { ...run.rounds, [gate]: round };
  run.checks = run.checks.concat({
    gate,
    task: `${gate}-${round}`,
    at,
    result: resultOf(verdict && verdict === 'pass', findings),
    findings,
  });
  run.tasks++;
  run.qualityTasks++;
}

/** Folds one entry of the guard's ledger into its task. */
export function addGuardEntry(tasks: Map<string, GuardedTask>, entry: GuardEntry): void {
  const { task: id, host: source, session, tier, at } = entry;
  const task = tasks.get(id) ?? { run: emptyRun({ id, source, session, tier, startedAt: at }), transcript: undefined };
  const { run } = task;
  tasks.set(id, task);
  task.transcript = entry.transcript ?? task.transcript;
  run.tier = tier;
  run.lastActiveAt = Math.max(run.lastActiveAt, at);
  if (entry.kind === 'start') {
    run.unfinished = true;
    run.basis = entry.basis;
    run.domain = entry.domain;
  } else if (entry.kind === 'spawn' && !isGate(entry.work)) {
    run.tasks++;
    if (!entry.resumed) run.members++;
  } else if (entry.kind === 'round') {
    addRound(run, entry);
    if (entry.memberTranscript) task.memberTranscripts = [...(task.memberTranscripts ?? []), entry.memberTranscript];
  } else if (entry.kind === 'finish') {
    // The guard knows whether a gate was owed: a T2 request that changed nothing owes none.
    run.notDue = entry.outcome === 'unreviewed' || entry.outcome === 'waived' ? [] : GATES;
    run.unfinished = undefined;
    run.waived = entry.outcome === 'waived' || undefined;
  }
}
