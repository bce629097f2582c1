import { type Example, isComplete } from '../../recovery/examples.js';

type FaultOf = (example: Example) => string | undefined;

export function lacksScores({ outcomes, scores }: Example): string | undefined {
  const unscored = Object.keys(outcomes).find((action) => scores?.[action] === undefined);
  return unscored && `"scores" lacks "${unscored}"`;
}

/** Replaying a plan needs every action's outcome. With no `actions` given, the first row names them. */
export function needsEveryAction(actions?: readonly string[]): FaultOf {
  let wanted = actions;
  return (example) => {
    const recorded = Object.keys(example.outcomes);
    wanted ??= recorded;
    if (isComplete(example, wanted) && recorded.length === wanted.length) return undefined;
    return `"outcomes" must hold exactly ${wanted.join(', ')}; a row with fewer, or with only a label, can only train`;
  };
}
