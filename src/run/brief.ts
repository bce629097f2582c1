import { aside } from '../aside.js';
import { type Cell, composeCell } from '../compose.js';
import { paragraphs } from '../format.js';
import { isGate } from '../planning/steps.js';
import { resolved } from '../policy/policy.js';
import type { Gear, Tier } from '../tiers.js';
import type { Job } from './job.js';

/** What a task's agents work from, at the tier that it has reached. */
export interface Brief {
  tier: Tier;
  cell: Cell;
  /** The author's. */
  gear: Gear;
  role?: string;
  requirements?: string;
}

export function briefFor({ run, task }: Job, tier: Tier): Brief {
  const cell = composeCell(run.policy, task.domain, tier);
  const author = cell.members.find(({ kind }) => kind === 'work') ?? cell.members.find(({ kind }) => !isGate(kind));
  return { tier, cell, gear: author?.gear ?? cell.gear, role: author?.name };
}

/** It never starts with the user's text, which an agent could take for an option or a slash command. */
function taskText({ task }: Job, { requirements }: Pick<Brief, 'requirements'>): string {
  return paragraphs(`Task:\n${task.text}`, requirements && `Frozen requirements:\n${requirements}`);
}

export function authorPrompt(job: Job, brief: Brief, ...more: (string | undefined)[]): string {
  const { policy } = job.run;
  const instructions = paragraphs(
    brief.tier === 'T0'
      ? 'Change nothing.'
      : `Work in the current folder and leave your changes there. This command must then pass: ${job.task.check}`,
    brief.role && resolved(policy.roles, brief.role).prompt,
    resolved(policy.domains, job.task.domain).guidance,
    ...more,
  );
  return paragraphs(taskText(job, brief), aside(instructions));
}
