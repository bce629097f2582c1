import { percent, plural, usd } from '../format.js';
import type { Breakpoint } from '../recovery/calibration.js';
import type { Evaluation } from '../recovery/evaluation.js';
import type { RoutingQuality } from '../recovery/fast-slow.js';
import type { StoredCalibration } from '../recovery/files/store.js';
import { BASES, type Decision, type DecisionBasis, roundedUp } from '../recovery/policy.js';
import type { Validation } from '../recovery/training.js';
import { renderTable } from './table.js';

export interface TrainingReport {
  basis: DecisionBasis | 'fast-slow';
  actions: string[];
  rows: number;
  heldOut: number;
  validation?: Validation;
  routing?: RoutingQuality;
  file: string;
}

interface CalibrationReport extends StoredCalibration {
  chosen?: Breakpoint;
  smallestBudget: number;
  file: string;
}

const GUARANTEE = 'The budget bounds the expected mean cost. It promises nothing of one task, nor of the solve rate.';

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter((part) => typeof part === 'string').join('\n');
}

export function renderTraining({ basis, actions, rows, heldOut, validation, routing, file }: TrainingReport): string {
  if (basis === 'fast-slow') {
    return lines(
      `Trained a fast/slow scorer on ${plural(rows, 'row')}: ${file}`,
      routing && `On rows that it had not seen, its APGR is ${routing.apgr.toFixed(3)}; routing at random gives 0.5.`,
      'Name it as routing.choice.scorer in models.yaml.',
    );
  }
  return lines(
    `Trained on ${plural(rows, 'row')} (${actions.join(', ')}), with ${heldOut} more held out for calibration.`,
    validation
      ? `Solved on ${validation.rows} validation rows, over all budgets: learned ${percent(validation.learned)}, fixed mix ${percent(validation.fixedMix)}.`
      : 'Too few rows record every action to validate a learned model.',
    `Kept ${BASES[basis]}: ${file}`,
    'Next: tiergate recovery calibrate --budget USD',
  );
}

export function renderCalibration(report: CalibrationReport): string {
  const { basis, mode, rows, table, budget = 0, chosen, smallestBudget, cap, file } = report;
  return lines(
    `Calibrated ${BASES[basis]} (${mode}) on ${plural(rows, 'row')}, with ${table.length} breakpoints: ${file}`,
    `Budgets from ${usd(roundedUp(smallestBudget))} can be met; above ${usd(table[0]?.budget ?? 0)} nothing more is bought.`,
    chosen &&
      `At ${usd(budget)}, λ is ${chosen.lambda.toPrecision(4)}: these rows solved ${percent(chosen.solveRate)} at ${usd(chosen.meanCost)} each.`,
    GUARANTEE,
    `Under a budget, one task's recovery stops at ${usd(cap)}; --cap sets another hard cap.`,
  );
}

export function renderDecision({ plan, basis, cap, solveChance, expectedCost = 0 }: Decision): string {
  return lines(
    plan.length > 0 ? plan.join(', then ') : 'give up',
    `Chosen by ${BASES[basis]}.`,
    solveChance !== undefined &&
      plan.length > 0 &&
      `Forecast: ${percent(solveChance)} solved, at ${usd(expectedCost)}.`,
    cap !== undefined && `Stop at ${usd(cap)}.`,
  );
}

export function renderEvaluation({
  rows,
  groups,
  splits,
  budget,
  policies,
  learnedSplits,
  fastSlow,
}: Evaluation): string {
  const results = Object.entries(policies).map(([name, result]) => [
    name,
    `${percent(result.solveRate)} ± ${percent(result.solveRateSpread)}`,
    `${usd(result.meanCost)} ± ${usd(result.meanCostSpread)}`,
    result.refusedSplits ? `the budget was refused in ${result.refusedSplits} splits` : '',
  ]);
  return lines(
    `${plural(rows, 'row')} of ${groups} problems, at a budget of ${usd(budget)}: mean ± deviation over ${splits} splits.`,
    '',
    renderTable([['policy', 'solved', 'mean cost', ''], ...results]),
    '',
    `"tiergate" is what run would use: the learned model in ${learnedSplits} splits, the fixed mix in ${splits - learnedSplits}.`,
    fastSlow &&
      `As a one-shot router, trained in domain: APGR ${fastSlow.apgr.toFixed(3)}, CPT(50%) ${percent(fastSlow.cpt50)}, CPT(80%) ${percent(fastSlow.cpt80)}.`,
    GUARANTEE,
  );
}
