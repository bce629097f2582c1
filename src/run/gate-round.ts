import { paragraphs } from '../format.js';
import { gatePrompt, type ShownChange } from '../gates/prompt.js';
import { parseReport, type Report } from '../gates/report.js';
import type { PlannedTask } from '../planning/steps.js';
import { resolved } from '../policy/policy.js';
import type { Gate } from '../tiers.js';
import { consult } from './attempt.js';
import type { Brief } from './brief.js';
import type { SeededJob } from './job.js';
import { actorOf } from './spending.js';

export interface RoundResult extends Report {
  /** The member's whole answer. */
  text: string;
  /** The files that it was given on. */
  tree: string;
}

export interface GateRound {
  step: PlannedTask;
  round: number;
  tree: string;
  /** This step's last round that gave a verdict. */
  earlier?: RoundResult;
}

function changeBetween({ run }: SeededJob, from: string, to: string): ShownChange {
  const diff = run.trees.diffBetween(from, to);
  return { paths: run.trees.changedPaths(from, to), diff };
}

function promptFor(job: SeededJob, brief: Brief, { step, tree, earlier }: GateRound): string {
  const gate = step.kind as Gate;
  return gatePrompt({
    gate,
    rolePrompt: paragraphs(`Your part: ${step.subject}`, resolved(job.run.policy.roles, step.assignee).prompt),
    request: job.task.text,
    requirements: gate === 'requirements' ? earlier?.text : brief.requirements,
    check: { command: job.task.check, passed: true },
    change: changeBetween(job, job.seed, tree),
    earlier: earlier && { findings: earlier.findings, change: changeBetween(job, earlier.tree, tree) },
  });
}

/** One round of one gate, by an agent that did not do the work. */
export async function runRound(job: SeededJob, brief: Brief, gateRound: GateRound): Promise<RoundResult> {
  const { step, round, tree } = gateRound;
  const gate = step.kind as Gate;
  const order = {
    // The key holds the tree, so that a verdict only ever stands for the files that it was given on.
    key: `gate:${step.id}:${round}:${tree}`,
    step: gate,
    role: step.assignee,
    prompt: promptFor(job, brief, gateRound),
    gear: brief.cell.members.find(({ name }) => name === step.assignee)?.gear ?? brief.gear,
    from: tree,
  };
  const { end, text } = await consult(job, order);
  const report = parseReport(end === 'done' ? text : '');
  await job.journal.step(`${order.key}:recorded`, () => job.guard.recordRound(gate, actorOf(order), report));
  return { ...report, text, tree };
}
