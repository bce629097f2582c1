import { usd } from '../format.js';
import { suggestName } from '../input/nearest.js';
import { lookUp } from '../policy/policy.js';
import { InputError } from '../problems.js';
import type { Action, Actions } from '../recovery/actions.js';
import type { Example } from '../recovery/examples.js';
import { BASES, type DecisionBasis, decide, type RecoveryPolicy } from '../recovery/policy.js';
import type { FailureRow } from '../recovery/recovery.schema.js';
import { groupOf, situationOf } from '../recovery/rows.js';
import { attempt, type CheckedAttempt, type Order } from './attempt.js';
import { authorPrompt, type Brief } from './brief.js';
import { Interruption } from './interruption.js';
import type { SeededJob } from './job.js';
import { declaredCost, ROUNDING } from './spending.js';

export interface Work {
  /** Each attempt by the name of its step, in order. The last is the one that passed, if any did. */
  attempts: [step: string, attempt: CheckedAttempt][];
  basis?: DecisionBasis;
  example?: Example;
  /** Why recovery stopped short of trying every action. */
  stopped?: string;
}

/** Refuses, before any model call, a trained policy that `run` could not follow. */
export function ensureRunnable(policy: RecoveryPolicy, actions: Actions): void {
  if (policy.basis === 'fixed-order') return;
  if (policy.basis === 'outside-scores') {
    throw new InputError({
      cause: 'the recovery model needs outside scores, which "run" does not have',
      remedy: 'Train it without --scores.',
    });
  }
  const unknown = policy.planner.actions.find((name) => !lookUp(actions, name));
  if (unknown === undefined) return;
  const remedy = `Declare it in orchestration/recovery.yaml. ${suggestName(unknown, Object.keys(actions))}`;
  throw new InputError({ cause: `the recovery model was trained with an unknown action, "${unknown}"`, remedy });
}

export function firstAttempt(job: SeededJob, brief: Brief): Promise<CheckedAttempt> {
  const ifUnchanged = brief.tier === 'T0' ? 'passes' : 'is-checked';
  return attempt(job, {
    key: 'attempt',
    step: 'attempt',
    prompt: authorPrompt(job, brief),
    gear: brief.gear,
    role: brief.role,
    from: job.seed,
    ifUnchanged,
  });
}

export function failureOf({ task }: SeededJob, { tier, gear }: Brief, first: CheckedAttempt): FailureRow {
  const meta = { ...task.meta, tier, gear, domain: task.domain, firstCost: first.cost };
  return {
    id: task.id ?? task.key,
    group: task.group,
    problem: task.text,
    verdict: first.fault?.verdict,
    stderr: first.fault?.output,
    meta,
  };
}

/** Each action answers the first failure, so that its outcome does not depend on the actions before it. */
export function orderFor(job: SeededJob, brief: Brief, first: CheckedAttempt, name: string): Order {
  const action = job.run.settings.actions[name] as Action;
  const { prompt, start, ...own } = action;
  // Work that belongs on the slow gear never drops to a fast model, not even an action's own.
  const means = brief.gear === 'slow' && action.gear === 'fast' ? { gear: brief.gear } : own;
  const advice = prompt && `${prompt}\n\nThe failure:\n${first.fault?.output}`;
  return {
    ...means,
    key: `action:${name}`,
    step: name,
    role: brief.role,
    prompt: authorPrompt(job, brief, advice),
    from: start === 'attempt' ? first.tree : job.seed,
  };
}

/** An agent that crashes every time without touching a file says nothing of the task, so the task is kept for later. */
export function pauseIfNothingRan({ journal }: SeededJob, attempts: readonly CheckedAttempt[]): void {
  if (!attempts.every(({ end, changed }) => end === 'crashed' && !changed)) return;
  journal.forgetSteps();
  throw new Interruption('paused', `every attempt crashed. ${attempts.at(-1)?.text}`);
}

/** The first attempt and, if it fails, the actions of the chosen plan until one passes. */
export async function workUntilPassing(job: SeededJob, brief: Brief, policy: RecoveryPolicy): Promise<Work> {
  const first = await firstAttempt(job, brief);
  const attempts: Work['attempts'] = [['attempt', first]];
  if (!first.fault) return { attempts };
  const failure = failureOf(job, brief, first);
  const example: Example = { ...situationOf(failure), group: groupOf(failure), outcomes: {}, censored: true };
  const {
    plan,
    basis,
    cap = Number.POSITIVE_INFINITY,
  } = await job.journal.step('decision', () => decide(policy, example));
  job.note(`recovery by ${BASES[basis]}: ${plan.join(', ') || 'give up'}`);
  let stopped =
    plan.length < Object.keys(job.run.settings.actions).length ? 'no further action is worth its cost' : undefined;
  let allowance = cap;
  for (const name of plan) {
    const order = { ...orderFor(job, brief, first, name), allowance };
    const isAffordable = allowance > ROUNDING && allowance + ROUNDING >= (declaredCost(job.run, order) ?? 0);
    const next = isAffordable ? await attempt(job, order) : undefined;
    if (next) attempts.push([name, next]);
    if (!next || next.end === 'out-of-money') {
      stopped = `recovery stopped at its cap of ${usd(cap)}`;
      break;
    }
    example.outcomes[name] = { solved: !next.fault, cost: next.cost };
    allowance -= next.cost ?? 0;
    if (!next.fault) break;
  }
  pauseIfNothingRan(
    job,
    attempts.map(([, each]) => each),
  );
  return { attempts, basis, example, stopped };
}
