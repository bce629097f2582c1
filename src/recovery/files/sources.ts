import { validateOutcomeRow } from '../../generated/recovery.js';
import { InputError, type Position, type Problem } from '../../problems.js';
import { type LedgerEntry, readLedger } from '../../storage/ledger.js';
import { readJsonl } from '../../storage/lines.js';
import type { Tier } from '../../tiers.js';
import type { Actions } from '../actions.js';
import type { Example } from '../examples.js';
import { type DecisionBasis, policyOf, type RecoveryPolicy } from '../policy.js';
import { exampleOf } from '../rows.js';
import type { Settings } from './settings.js';
import { readStored, storedPath } from './store.js';

const MOST_ROWS = 200_000;

/** One line of the `recovery` ledger stream: a task that `run` finished. It holds no text. */
export interface RecoveryEntry extends LedgerEntry {
  task: string;
  tier: Tier;
  status: string;
  /** USD, with the first attempt and the gates. */
  cost: number;
  /** These two are there when the first attempt failed. */
  basis?: DecisionBasis;
  example?: Example;
}

/** `faultOf` says what is wrong with an example for the purpose at hand, if anything is. */
export async function readExamples(
  files: readonly string[],
  declared: Actions,
  faultOf?: (example: Example) => string | undefined,
): Promise<Example[]> {
  const examples: Example[] = [];
  for (const file of files) {
    const before = examples.length;
    for await (const { line, value } of readJsonl(file, validateOutcomeRow)) {
      const position: Position = { file, line };
      const example = exampleOf(value, declared, position);
      const cause = examples.length < MOST_ROWS ? faultOf?.(example) : `more than the limit of ${MOST_ROWS} rows`;
      if (cause) throw new InputError({ ...position, cause });
      examples.push(example);
    }
    if (examples.length === before) throw new InputError({ file, cause: 'holds no rows' });
  }
  return examples;
}

export async function readLedgerExamples(localDir: string, onDamage: (problem: Problem) => void): Promise<Example[]> {
  // By task, because a run that is killed just after writing its entry writes it again.
  const examples = new Map<string, Example>();
  for await (const entries of readLedger<RecoveryEntry>(localDir, 'recovery', { onDamage })) {
    for (const { task, example } of entries) if (example) examples.set(task, example);
  }
  return [...examples.values()].slice(-MOST_ROWS);
}

/** The policy that `decide` and `run` follow. A budget or cap given here comes before the settings' and the stored one. */
export function loadRecoveryPolicy(
  localDir: string,
  settings: Settings,
  given: { budget?: number; cap?: number },
): RecoveryPolicy {
  const model = readStored(localDir, 'model');
  const calibration = model && readStored(localDir, 'calibration');
  if (calibration && calibration.model !== model.id) {
    const remedy = 'Run "tiergate recovery calibrate" again, or delete this file to go on with no calibration.';
    throw new InputError({ file: storedPath(localDir, 'calibration'), cause: 'was made for an earlier model', remedy });
  }
  return policyOf({
    actions: settings.actions,
    planner: model?.planner,
    calibration,
    budget: given.budget ?? settings.budget ?? calibration?.budget,
    cap: given.cap ?? settings.cap,
  });
}
