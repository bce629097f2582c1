import { isGate } from '../planning/steps.js';
import { type Gate, recordOf, SEVERITIES } from '../tiers.js';
import type { ReportEvent } from './events.js';
import { failedForGood, isSpent } from './gates.js';
import { denial, type Judgement } from './judgement.js';
import { type Finding, REPORT_FORMAT } from './review.js';
import type { TeamMember } from './task.js';
import { workOf } from './team.js';
import type { TaskUpdate } from './update.js';

/** A host may name a member only after it has ended. Until then it is known by its role, and by giving a verdict. */
function reporter({ task }: TaskUpdate, { by, report }: ReportEvent): TeamMember | undefined {
  const named = task.members.findLast(({ names }) => names.includes(by.id));
  if (named) return named;
  const alike = task.members.filter(({ busy, role, identified }) => busy && !identified && role === by.role);
  return alike.find(({ work }) => isGate(work) === (report.verdict !== undefined)) ?? alike[0];
}

/** Two reviewers never word a finding alike, so findings are the same while they lie in the same file. */
function recur(earlier: readonly Finding[], now: readonly Finding[]): boolean {
  const fileOf = ({ text }: Finding): string | undefined => /^[^\s:]+(?=:)/.exec(text)?.[0];
  return now.length === 0 || now.some((finding) => earlier.some((each) => fileOf(each) === fileOf(finding)));
}

function endRound(update: TaskUpdate, gate: Gate, { report, transcript }: ReportEvent, outdated: boolean): void {
  const { task, cell } = update;
  const progress = task.gates[gate];
  const { verdict, findings } = report;
  const round = ++progress.ended;
  if (verdict === 'pass') progress.failures = 0;
  else if (verdict) progress.failures = recur(progress.findings, findings) ? progress.failures + 1 : 1;
  Object.assign(progress, { started: Math.max(progress.started, round), verdict, findings });
  progress.passed = verdict === 'pass' && (!outdated || gate === 'requirements');
  const deadlocked = gate === 'requirements' && verdict === 'needs_revision' && isSpent(cell, task, gate);
  if (cell.gates.includes(gate) && (deadlocked || failedForGood(cell, task, gate))) task.haltedBy = gate;
  else if (task.haltedBy === gate) delete task.haltedBy;
  task.reminders = 0;
  delete task.outcome;
  const counts = recordOf(SEVERITIES, (level) => findings.filter(({ severity }) => severity === level).length);
  update.record({ kind: 'round', gate, round, verdict, findings: counts, memberTranscript: transcript });
}

export function onReport(update: TaskUpdate, event: ReportEvent): Judgement {
  const { by, report } = event;
  const member = event.gate ? undefined : reporter(update, event);
  if (member && !member.busy) return {};
  const work = event.gate ?? member?.work ?? workOf(update.situation.policy, by);
  const judges = isGate(work) && !update.task.authors.includes(by.id);
  const sendBack = judges && !report.verdict && event.returnable && update.cell.gates.includes(work);
  const reason = `your report holds no verdict. Give the whole report again.\n${REPORT_FORMAT}`;
  return {
    objection: sendBack ? denial('gate-owed', reason) : undefined,
    effect: () => {
      if (judges) endRound(update, work, event, member?.outdated ?? false);
      if (member)
        Object.assign(member, { busy: false, identified: true, names: [...new Set([...member.names, by.id])] });
    },
  };
}
