import { TIERS } from '../../tiers.js';
import type { Answer, Situation } from '../events.js';
import { cellOf } from '../step.js';
import type { TaskState } from '../task.js';

/** A way to put questions to a person. Each gives `undefined` when they back out. */
export interface Dialog {
  select(title: string, options: string[]): Promise<string | undefined>;
  input(title: string): Promise<string | undefined>;
}

/** Refusing comes first, so that a stray Enter in a menu confirms nothing. */
export async function askPerson(
  dialog: Dialog,
  setting: Pick<Situation, 'policy'>,
  task: TaskState,
): Promise<Answer | undefined> {
  const { needsConfirmation, gates } = cellOf(setting, task);
  const lower = TIERS.filter((tier) => tier !== 'T0' && tier < task.tier).reverse();
  const own = needsConfirmation ? ['refuse', 'confirm'] : gates.length > 0 ? ['waive the review'] : [];
  const choice = await dialog.select(`Tiergate task ${task.id}: ${task.why}`, [
    ...own,
    ...lower.map((tier) => `lower to ${tier}`),
  ]);
  if (choice === 'confirm' || choice === 'refuse') return { choice };
  const reason = choice && (await dialog.input('The reason, for the record'))?.trim();
  if (!reason) return undefined;
  const tier = lower.find((each) => choice.endsWith(each));
  return tier ? { choice: 'lower', tier, reason } : { choice: 'waive', reason };
}
