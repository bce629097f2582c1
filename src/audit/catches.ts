import type { Catch } from '../catches/evidence.schema.js';
import type { Gate } from '../tiers.js';
import { isCatch, type Run } from './run.js';

export function catchesOf(runs: readonly Run[], gate: Gate): Catch[] {
  return runs.flatMap(({ id: run, startedAt: runStartedAt, tier, checks }) =>
    checks
      .filter((check) => check.gate === gate && isCatch(check))
      .map(({ task, at, result, findings }) => ({
        run,
        runStartedAt,
        task,
        at,
        tier,
        sentBack: result === 'sent-back',
        findings,
      })),
  );
}
