import { TIERS } from '../../tiers.js';
import { openQuestion } from '../approvals.js';
import { cellOf } from '../cells.js';
import type { Answer, GuardEvent, Situation } from '../events.js';
import type { TaskState } from '../task.js';
import { type Session, type Submitted, submit } from './session.js';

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
  code?: string,
): Promise<Answer | undefined> {
  const asked = openQuestion(task, code);
  if (asked) {
    const choice = await dialog.select(`Tiergate: ${asked.text}`, ['refuse', 'confirm']);
    return choice === 'confirm' || choice === 'refuse' ? { choice } : undefined;
  }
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

export type Asker = (ruling: Submitted & { task: TaskState }, question: string) => Promise<Answer | undefined>;

/** For a host that returns a person's answer: asks if the guard wants to, and then rules again. It never gives `ask`. */
export async function submitAsking(session: Session, event: GuardEvent, ask: Asker): Promise<Submitted> {
  const first = await submit(session, event);
  const { objection, task } = first;
  if (objection?.answer !== 'ask' || !task) return first;
  const answer = await ask({ ...first, task }, objection.reason);
  const answered =
    answer && (await submit(session, { kind: 'answer', answer, via: 'host', shown: task, code: objection.code }));
  return { ...answered, ...(await submit({ ...session, canAsk: false }, event)) };
}
