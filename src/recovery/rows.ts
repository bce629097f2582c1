import { stripVTControlCharacters } from 'node:util';
import { suggestName } from '../input/nearest.js';
import { InputError, type Position } from '../problems.js';
import { type Actions, BUILT_IN_ACTIONS, fixedOrder, MOST_ACTIONS } from './actions.js';
import type { Example, FailureSituation } from './examples.js';
import { featuresOf } from './features.js';
import { drawFor, fingerprint } from './hash.js';
import type { FailureRow, OutcomeRow } from './recovery.schema.js';

const NO_ACTION_SOLVED = 'none';

export function actionName(typed: string): string {
  return typed.normalize('NFKC').trim().toLowerCase();
}

function byActionName<Value>(record: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [actionName(name), value]));
}

function problemOf({ problem, prompt }: FailureRow): string {
  return problem ?? prompt ?? '';
}

/** Rows that name no group are grouped by their text, so that one problem never lands on both sides of a split. */
export function groupOf(row: FailureRow): string {
  return fingerprint(
    String(row.group ?? (problemOf(row).replace(/\s+/g, ' ').trim() || (row.id ?? JSON.stringify(row)))),
  );
}

export function situationOf(row: FailureRow): FailureSituation {
  // `run` removes colour codes from what it captures, so rows that were captured some other way must match.
  const stderr = stripVTControlCharacters(row.stderr ?? '');
  const features = featuresOf({ ...row, problem: problemOf(row), stderr });
  const draw = drawFor(String(row.id ?? features.values.join() + features.slots.join()));
  return { features, draw, scores: row.scores && byActionName(row.scores) };
}

/** The label says that its action succeeded and that every cheaper one failed. Of dearer ones it says nothing. */
function outcomesOfLabel(row: OutcomeRow, declared: Actions, position: Position): Example['outcomes'] {
  const label = actionName(row.label ?? '');
  const costs = byActionName(row.costs ?? {});
  const priced = Object.keys(costs).sort((a, b) => (costs[a] as number) - (costs[b] as number));
  const order = label in costs || (label === NO_ACTION_SOLVED && priced.length > 0) ? priced : fixedOrder(declared);
  if (label !== NO_ACTION_SOLVED && !order.includes(label)) {
    throw new InputError({
      ...position,
      cause: `the label "${row.label}" is no action`,
      remedy: suggestName(label, [...order, NO_ACTION_SOLVED]),
    });
  }
  const last = label === NO_ACTION_SOLVED ? order.length : order.indexOf(label);
  return Object.fromEntries(
    order.map((name, at) => [
      name,
      { solved: at > last ? undefined : at === last, cost: costs[name] ?? declared[name]?.cost },
    ]),
  );
}

export function exampleOf(row: OutcomeRow, declared: Actions, position: Position): Example {
  const recorded = row.outcomes && Object.keys(row.outcomes).length > 0 ? byActionName(row.outcomes) : undefined;
  if (!recorded && !row.label) {
    const remedy =
      'Write "outcomes": {"reflect": {"solved": true, "cost": 0.002}, …}, or the cheapest success as "label".';
    throw new InputError({ ...position, cause: 'the row has neither "outcomes" nor "label"', remedy });
  }
  const outcomes = recorded ?? outcomesOfLabel(row, declared, position);
  // A fast/slow router is asked with the prompt alone, so it must not learn from anything else.
  const seen =
    'fast' in outcomes && 'slow' in outcomes ? { id: row.id, problem: problemOf(row), scores: row.scores } : row;
  return { ...situationOf(seen), group: groupOf(row), outcomes, censored: !recorded };
}

/** The actions that the examples record, the built-in ones first, however the rows order their keys. */
export function actionsOf(examples: readonly Example[]): string[] {
  const recorded = new Set(examples.flatMap(({ outcomes }) => Object.keys(outcomes)));
  const builtIn = Object.keys(BUILT_IN_ACTIONS).filter((name) => recorded.has(name));
  const actions = [...new Set([...builtIn, ...[...recorded].sort()])];
  if (actions.length > MOST_ACTIONS) {
    throw new InputError({
      cause: `the rows record ${actions.length} actions (${actions.slice(0, 20).join(', ')}); the limit is ${MOST_ACTIONS}`,
    });
  }
  return actions;
}
