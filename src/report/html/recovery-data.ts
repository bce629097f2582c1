import { InputError, type Problem } from '../../problems.js';
import type { Evaluation } from '../../recovery/evaluation.js';
import { readStored, type StoredCalibration, storedPath } from '../../recovery/files/store.js';
import { relativePath } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import { type BudgetStop, budgetStops } from './budget-stops.js';

type Kind = 'evaluation' | 'calibration' | 'model';

export interface RecoveryData {
  evaluation?: Pick<Evaluation, 'rows' | 'splits' | 'budget' | 'policies' | 'curve' | 'learnedSplits'> & {
    source: string;
  };
  calibration?: Pick<StoredCalibration, 'rows' | 'budget' | 'mode' | 'cap' | 'sources'> & {
    /** Absent when it was made for an earlier model, whose figures no longer hold. */
    stops?: BudgetStop[];
  };
  unreadable: Partial<Record<Kind, Problem>>;
}

function evaluationIn(localDir: string): RecoveryData['evaluation'] {
  const stored = readStored(localDir, 'evaluation');
  if (!stored) return undefined;
  const { source, rows, splits, budget, policies, curve, learnedSplits } = stored;
  if (!policies || !curve) throw new InputError({ cause: 'holds no results' });
  return { source, rows, splits, budget, policies, curve, learnedSplits };
}

function calibrationIn(localDir: string, modelId: string | undefined): RecoveryData['calibration'] {
  const stored = readStored(localDir, 'calibration');
  if (!stored) return undefined;
  const { rows, budget, mode, cap, sources, model } = stored;
  return { rows, budget, mode, cap, sources, stops: model === modelId ? budgetStops(stored) : undefined };
}

/** What the recovery commands stored. A damaged file costs the page only its own part. */
export function readRecoveryData({ project, localDir }: Workspace): RecoveryData {
  const unreadable: RecoveryData['unreadable'] = {};
  const read = <Value>(kind: Kind, reader: () => Value): Value | undefined => {
    try {
      return reader();
    } catch (error) {
      const cause = error instanceof InputError ? error.problems[0]?.cause : undefined;
      const file = relativePath(project, storedPath(localDir, kind));
      unreadable[kind] = { file, cause: cause ?? `not a whole ${kind} file` };
      return undefined;
    }
  };
  const modelId = read('model', () => readStored(localDir, 'model')?.id);
  return {
    evaluation: read('evaluation', () => evaluationIn(localDir)),
    calibration: read('calibration', () => calibrationIn(localDir, modelId)),
    unreadable,
  };
}
