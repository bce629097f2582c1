import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { validateOutcomeRow } from '../generated/recovery.js';
import type { ActionOutcome } from '../recovery/examples.js';
import { readJsonl } from '../storage/lines.js';
import { readTextIfPresent } from '../storage/text.js';
import { attempt, seedJob } from './attempt.js';
import { briefFor } from './brief.js';
import type { Job } from './job.js';
import { failureOf, firstAttempt, orderFor, pauseIfNothingRan } from './recover.js';
import { declaredCost, unknownCost } from './spending.js';

export interface Collected {
  /** `passed` is a task whose first attempt passed, which leaves no failure to record. */
  status: 'recorded' | 'passed' | 'refused';
  reason?: string;
}

/** The work of `recovery collect` on one task: every action is tried, and nothing is applied. */
export async function collectorFor(out: string): Promise<(job: Job) => Promise<Collected>> {
  const recorded = new Set<string>();
  if (existsSync(out)) for await (const { value } of readJsonl(out, validateOutcomeRow)) recorded.add(String(value.id));
  mkdirSync(dirname(out), { recursive: true });
  let separator = /[^\n]$/.test(readTextIfPresent(out, Number.POSITIVE_INFINITY)?.slice(-1) ?? '') ? '\n' : '';
  // Shows now, and not after the money is spent, that the file can be written.
  appendFileSync(out, '');
  return async (unseeded) => {
    const { run, task } = unseeded;
    if (recorded.has(String(task.id ?? task.key))) return { status: 'recorded' };
    const { tier, refusal } = await unseeded.guard.confirm();
    if (refusal) return { status: 'refused', reason: refusal };
    const job = await seedJob(unseeded);
    const brief = briefFor(job, tier);
    const first = await firstAttempt(job, brief);
    if (!first.fault) return { status: 'passed' };
    const attempts = [first];
    const outcomes: Record<string, Partial<ActionOutcome>> = {};
    for (const name of Object.keys(run.settings.actions)) {
      const order = orderFor(job, brief, first, name);
      const next = await attempt(job, order);
      attempts.push(next);
      outcomes[name] = { solved: !next.fault, cost: next.cost ?? declaredCost(run, order) };
    }
    pauseIfNothingRan(job, attempts);
    if (Object.values(outcomes).some(({ cost }) => cost === undefined)) throw unknownCost();
    appendFileSync(out, `${separator}${JSON.stringify({ ...failureOf(job, brief, first), outcomes })}\n`);
    separator = '';
    return { status: 'recorded' };
  };
}
