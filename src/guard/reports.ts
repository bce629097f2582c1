import { afterChange, afterRound, finalFailure, whyNoRound } from '../gates/engine.js';
import { joinReports, REPORT_FORMAT } from '../gates/report.js';
import { isGate } from '../planning/steps.js';
import { type Gate, recordOf, SEVERITIES } from '../tiers.js';
import type { ReportEvent } from './events.js';
import { denial, type Judgement } from './judgement.js';
import { onRaise } from './raising.js';
import type { TeamMember } from './task.js';
import { workOf } from './team.js';
import type { TaskUpdate } from './update.js';
import { lookAtWork } from './work.js';

/** A host may name a member only after it has ended. Until then it is known by its role, and by giving a verdict. */
function reporter({ task }: TaskUpdate, { by, report }: ReportEvent): TeamMember | undefined {
  const named = task.members.findLast(({ names }) => names.includes(by.id));
  if (named) return named;
  const alike = task.members.filter(({ busy, role, identified }) => busy && !identified && role === by.role);
  return alike.find(({ work }) => isGate(work) === (report.verdict !== undefined)) ?? alike[0];
}

function endRound(update: TaskUpdate, gate: Gate, { report, transcript }: ReportEvent, outdated: boolean): void {
  const { task, cell } = update;
  const { verdict, findings } = report;
  task.gates = afterRound(cell, task.gates, gate, report);
  if (report.raises && task.tier !== 'T0') onRaise(update, {}, 'reviewer');
  if (outdated) task.gates = afterChange(task.gates, [gate]);
  const round = task.gates[gate].ended;
  const deadlocked = gate === 'requirements' && verdict === 'needs_revision' && whyNoRound(cell, task.gates, gate);
  if (cell.gates.includes(gate) && (deadlocked || finalFailure(cell, task.gates, gate))) task.haltedBy = gate;
  else if (task.haltedBy === gate) delete task.haltedBy;
  task.reminders = 0;
  delete task.outcome;
  const counts = recordOf(SEVERITIES, (level) => findings.filter(({ severity }) => severity === level).length);
  update.record({ kind: 'round', gate, round, verdict, findings: counts, memberTranscript: transcript });
}

/** Reviewers that work side by side make one round, which ends with the last report and has the worst verdict. */
function takeReport(update: TaskUpdate, gate: Gate, event: ReportEvent, member: TeamMember | undefined): void {
  if (gate !== 'requirements') lookAtWork(update);
  const round = update.task.members.filter((each) => each.work === gate && (each.busy || each.report));
  const isShared = member !== undefined && round.some(({ parallel }) => parallel);
  if (!isShared) {
    endRound(update, gate, event, member?.outdated ?? false);
    return;
  }
  member.report = event.report;
  if (round.some(({ report }) => !report)) return;
  const report = joinReports(round.flatMap((each) => each.report ?? []));
  endRound(
    update,
    gate,
    { ...event, report },
    round.some(({ outdated }) => outdated),
  );
  for (const each of round) delete each.report;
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
      if (judges) takeReport(update, work, event, member);
      if (member)
        Object.assign(member, { busy: false, identified: true, names: [...new Set([...member.names, by.id])] });
    },
  };
}
