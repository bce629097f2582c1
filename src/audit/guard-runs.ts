import { countFindings, totalFindings } from '../catches/findings.js';
import type { GuardEntry } from '../guard/ledger-entries.js';
import { isGate } from '../planning/steps.js';
import { GATES, recordOf, SEVERITIES } from '../tiers.js';
import { emptyRun, NO_FINDINGS, type Override, type Run, resultOf } from './run.js';

type RoundEntry = Extract<GuardEntry, { kind: 'round' }>;

export interface GuardedTask {
  run: Run;
  /** The session's transcript, which the session's other tasks share. */
  transcript?: string;
  memberTranscripts?: string[];
  /** When the open round of a gate began. */
  roundStartedAt?: number;
}

function addRound({ run, roundStartedAt }: GuardedTask, entry: RoundEntry): void {
  const { gate, at, verdict } = entry;
  const earlier = totalFindings(run.checks.filter((check) => check.gate === gate));
  // The ledger holds counts, not findings, so only a rise above the earlier rounds is surely new.
  const fresh = recordOf(SEVERITIES, (severity) => Math.max(0, entry.findings[severity] - earlier[severity]));
  const findings = countFindings(fresh) > 0 ? fresh : NO_FINDINGS;
  const round = run.rounds[gate] + 1;
  if (round === 1) run.members++;
  run.rounds = { ...run.rounds, [gate]: round };
  for (const check of run.checks) if (check.gate === gate) check.superseded = true;
  run.checks = run.checks.concat({
    gate,
    task: `${gate}-${round}`,
    at,
    startedAt: entry.memberTranscript ? undefined : roundStartedAt,
    result: resultOf(verdict && verdict === 'pass', findings),
    findings,
  });
  run.tasks++;
  run.qualityTasks++;
}

function overrideIn(entry: GuardEntry): Override | undefined {
  const { at, tier } = entry;
  if (entry.kind === 'waiver') return { at, kind: 'waived', reason: entry.reason };
  if (entry.kind !== 'regrade' || entry.by !== 'person' || entry.from <= tier) return undefined;
  return { at, kind: 'lowered', from: entry.from, to: tier, reason: entry.reason };
}

function addFact(task: GuardedTask, entry: GuardEntry): void {
  const { run } = task;
  run.tier = entry.tier;
  run.lastActiveAt = Math.max(run.lastActiveAt, entry.at);
  const override = overrideIn(entry);
  if (override) run.overrides = [...(run.overrides ?? []), override];
  if (entry.kind === 'start') {
    run.unfinished = true;
    run.basis = entry.basis;
    run.domain = entry.domain;
  } else if (entry.kind === 'regrade' && entry.by === 'person') {
    run.loweredFrom ??= entry.from;
  } else if (entry.kind === 'spawn' && !isGate(entry.work)) {
    run.tasks++;
    if (!entry.resumed) run.members++;
  } else if (entry.kind === 'spawn') {
    task.roundStartedAt ??= entry.at;
  } else if (entry.kind === 'round') {
    addRound(task, entry);
    task.roundStartedAt = undefined;
    if (entry.memberTranscript) task.memberTranscripts = [...(task.memberTranscripts ?? []), entry.memberTranscript];
  } else if (entry.kind === 'finish') {
    // The guard knows whether a gate was owed: a T2 request that changed nothing owes none.
    const owesNothing = entry.outcome === 'done' || entry.outcome === 'held';
    run.notDue = owesNothing ? GATES : [];
    const lastPassed = run.checks.at(-1)?.result !== 'sent-back';
    run.uncheckedChange = (!owesNothing && lastPassed) || undefined;
    run.unfinished = entry.outcome === 'held' || undefined;
    run.waived = entry.outcome === 'waived' || undefined;
  }
}

/** Folds the guard's ledger into its tasks. */
export class GuardedTasks {
  private readonly tasks = new Map<string, GuardedTask>();
  private readonly names = new Map<string, string>();

  add(entry: GuardEntry): void {
    const task = this.tasks.get(entry.task) ?? this.start(entry);
    if (entry.transcript) task.transcript = this.shared(entry.transcript);
    addFact(task, entry);
  }

  /** In the order that they started. */
  list(): GuardedTask[] {
    return [...this.tasks.values()].sort((a, b) => a.run.startedAt - b.run.startedAt);
  }

  private start({ task: id, host, session, tier, at: startedAt }: GuardEntry): GuardedTask {
    const run = emptyRun({ id, source: this.shared(host), session: this.shared(session), tier, startedAt });
    const task = { run, transcript: undefined };
    this.tasks.set(id, task);
    return task;
  }

  /** Each line is parsed into strings of its own, so a session's tasks would each keep a copy. */
  private shared<Name extends string>(name: Name): Name {
    if (!this.names.has(name)) this.names.set(name, name);
    return this.names.get(name) as Name;
  }
}
