import { quote } from '../grading/explain.js';
import type { TaskUpdate } from './update.js';

const RULE = 'raise';

/** An agent or a reviewer says that the work is T3. Nothing settles that down, and a person must then confirm it. */
export function onRaise(update: TaskUpdate, { reason }: { reason?: string }, by: 'command' | 'reviewer'): void {
  const { task, situation } = update;
  // A person who has lowered a raised task is not asked again.
  if (task.raised || task.words.overruled?.includes(RULE)) return;
  const why = `T3: ${by === 'reviewer' ? 'a reviewer' : 'the agent'} raised it${reason ? `, because ${quote(reason)}` : ''}`;
  const rating = { tier: 'T3' as const, why, rules: [RULE], cause: undefined };
  task.raised = { ...rating, from: task.tier, at: situation.now };
  task.words = { ...task.words, raised: 'T3' };
  update.raise(rating, by === 'reviewer' ? by : 'agent', reason?.slice(0, 300));
}
