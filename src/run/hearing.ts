import { parseReport, REPORT_FORMAT, type Report, reviewPrompt } from '../guard/review.js';
import type { PlannedTask } from '../planning/steps.js';
import { resolved } from '../policy/policy.js';
import type { Gate } from '../tiers.js';
import { consult } from './attempt.js';
import { type Brief, paragraphs, taskText } from './brief.js';
import type { SeededJob } from './job.js';
import { actorOf } from './spending.js';
import { changedPaths, patchBetween } from './trees.js';

/** A longer change is not put in the prompt; the reviewer reads it in the worktree. */
const LONGEST_DIFF_BYTES = 32 * 1024;
const MOST_PATHS = 200;

export interface GateRecord {
  gate: Gate;
  round: number;
  passed: boolean;
}

export interface Ruling extends Report {
  gate: Gate;
  text: string;
}

export interface Hearing {
  step: PlannedTask;
  round: number;
  tree: string;
  earlier?: Ruling;
}

function promptFor(job: SeededJob, brief: Brief, { step, tree, earlier }: Hearing): string {
  const { project, policy } = job.run;
  const role = paragraphs(`Your part: ${step.subject}`, resolved(policy.roles, step.assignee).prompt);
  const task = taskText(job, brief);
  if (step.kind === 'requirements') {
    const request = 'Answer with the requirements in full. Nobody can answer a question, so put it in a finding.';
    return paragraphs(role, task, earlier && `Improve on this draft:\n${earlier.text}`, request, REPORT_FORMAT);
  }
  const diff = patchBetween(project, job.seed, tree, { binary: false });
  return reviewPrompt({
    rolePrompt: paragraphs(
      role,
      `The change is staged in the current folder. It has passed this check: ${job.task.check}`,
    ),
    task,
    paths: changedPaths(project, job.seed, tree).slice(0, MOST_PATHS),
    diff: diff.length > LONGEST_DIFF_BYTES ? undefined : diff.toString(),
    earlier: earlier?.findings,
  });
}

/** One round of one gate, by an agent that did not do the work. */
export async function hear(job: SeededJob, brief: Brief, hearing: Hearing, log: GateRecord[]): Promise<Ruling> {
  const { step, round, tree } = hearing;
  const gate = step.kind as Gate;
  const order = {
    // It holds the tree, so that a verdict only ever stands for the files that it was given on.
    key: `gate:${step.id}:${round}:${tree}`,
    step: gate,
    role: step.assignee,
    prompt: promptFor(job, brief, hearing),
    gear: brief.cell.members.find(({ name }) => name === step.assignee)?.gear ?? brief.gear,
    from: tree,
  };
  const { end, text } = await consult(job, order);
  const report = parseReport(end === 'done' ? text : '');
  await job.journal.step(`${order.key}:recorded`, () => job.guard.recordRound(gate, actorOf(order), report));
  log.push({ gate, round, passed: report.verdict === 'pass' });
  return { ...report, gate, text };
}
