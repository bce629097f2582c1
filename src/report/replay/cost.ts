import { printable } from '../../catches/describe.js';
import { percentChange, usd } from '../../format.js';
import { type CostEstimate, type Costs, WORSE } from '../../replay/estimate.js';
import { tokensOf } from '../../routing/spend.js';
import { colour } from '../colour.js';
import { listing } from './parts.js';

function conclusion({ recorded, guardAlone, withGears }: Costs): string[] {
  if (withGears > recorded) return [colour.yellow('  This policy costs more than the plain agent, even with gears.')];
  return guardAlone > recorded ? ['  Without gears, this policy costs more than the plain agent.'] : [];
}

export function renderCost({ expected, worst, gateUsage, models }: CostEstimate): string[] {
  const names = (list: string[]): string => list.map(printable).join(', ');
  const unpriced = models.unpriced.length > 0 && `Left out, as models.yaml has no price: ${names(models.unpriced)}.`;
  if (expected.recorded === 0) return unpriced ? [`No cost can be given. ${unpriced}`] : [];
  const row = (label: string, key: keyof Costs): string[] => [
    label,
    `${usd(expected[key])} to ${usd(worst[key])}`,
    `${percentChange(expected[key], expected.recorded)} to ${percentChange(worst[key], worst.recorded)}`,
  ];
  const table = listing('Cost at list prices', [
    ['as recorded', usd(expected.recorded), colour.dim('the rest are estimates')],
    row('this policy, guard alone', 'guardAlone'),
    row('this policy, with gears', 'withGears'),
    row('every task at T3', 'allT3'),
  ]);
  const assumptions = [
    `Assumed: a gate passes at once, and takes ${Math.round(tokensOf(gateUsage) / 1000)}k tokens on the slow model. At T3, each turn is on that`,
    'model, and has all gates if it writes a file. With gears, each change of model rewrites the cache,',
    `and the fast model (${names(models.fast) || 'none is cheaper'}) needs the same tokens.`,
    `The upper figure takes ${WORSE.gate} times the gate and ${WORSE.fastTokens} times the fast tokens.`,
    ...(unpriced ? [unpriced] : []),
  ];
  return [[...table, ...conclusion(expected), ...assumptions.map((line) => colour.dim(`  ${line}`))].join('\n')];
}
