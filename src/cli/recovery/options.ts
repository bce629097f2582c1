import { type Command, InvalidArgumentError } from 'commander';

function numberIn(typed: string): number {
  const text = typed.normalize('NFKC').trim();
  return text ? Number(text) : Number.NaN;
}

export function parseUsd(typed: string): number {
  const amount = numberIn(typed.replace(/^[$＄]/, ''));
  if (Number.isFinite(amount) && amount >= 0) return amount;
  throw new InvalidArgumentError('Give an amount in US dollars, such as 0.05.');
}

export function numberBetween(least: number, most: number, { whole = true } = {}): (typed: string) => number {
  return (typed) => {
    const value = numberIn(typed);
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${least} to ${most}.`);
  };
}

export interface BudgetOptions {
  budget?: number;
  cap?: number;
}

export const BUDGET_HELP = 'the mean cost of recovering one failure, in USD';

export function withCap(command: Command): Command {
  return command.option('--cap <usd>', "a hard cap on one task's recovery, in USD", parseUsd);
}

export function withBudget(command: Command): Command {
  return withCap(command.option('--budget <usd>', BUDGET_HELP, parseUsd));
}

export interface LearningOptions {
  seed: number;
  scores?: boolean;
}

export function withLearning(command: Command): Command {
  return command
    .option('--seed <n>', 'the seed of the splits', numberBetween(0, 1_000_000), 0)
    .option('--scores', 'take the chances of success from each row\'s "scores", and learn only the costs');
}
