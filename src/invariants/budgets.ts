import { BUDGET_UNITS, budgetOf } from '../routing/budget.js';
import { TIERS } from '../tiers.js';
import { examineEach, type Invariant } from './check.js';

export const budgetsRise: Invariant = {
  id: 'budgets',
  claim: 'no budget falls as the tier rises',
  run: ({ policy: { levels }, locate }) =>
    examineEach(TIERS, function* (tier) {
      for (const unit of BUDGET_UNITS) {
        const amountOf = (each: typeof tier): number | undefined => budgetOf(levels, each)[unit];
        const below = TIERS.findLast((each) => each < tier && amountOf(each) !== undefined);
        const [amount = Infinity, least = 0] = [amountOf(tier), below && amountOf(below)];
        if (amount >= least) continue;
        // A tier that names no budget has the built-in one, so the other tier's line is the one to look at.
        const named = levels.tiers[tier].budget ? tier : (below ?? tier);
        yield {
          ...locate(['levels', 'tiers', named, 'budget', unit]),
          cause: `${tier} has a budget of ${amount} ${unit}, below the ${least} of ${below}`,
          remedy: `Give ${tier} at least as much. Otherwise a task that is raised would be stopped for it.`,
        };
      }
    }),
};
