import { waitsForPerson } from '../../guard/approvals.js';
import type { Ruling } from '../../guard/guard.js';
import type { Session } from '../../guard/session/session.js';
import type { TaskState } from '../../guard/task.js';

export const RUN_EXIT = { unreviewed: 1, couldNotRun: 2, needsPerson: 3 };

const LAST_WORDS = new Map([
  [RUN_EXIT.unreviewed, 'Tiergate: the task ended with a gate that has not passed.'],
  [RUN_EXIT.needsPerson, 'Tiergate: the task is not done, as it waits for a person.'],
]);

function exitCodeOf(task: TaskState): number | undefined {
  if (waitsForPerson(task)) return RUN_EXIT.needsPerson;
  // Requirements that do not pass stop every change, which leaves the task with nothing to review.
  const { started, passed } = task.gates.requirements;
  const stopped = started > 0 && !passed;
  return stopped || task.outcome === 'unreviewed' || task.outcome === 'escalated' ? RUN_EXIT.unreviewed : undefined;
}

/** A host that runs one prompt and exits. It has nowhere to show a notice, and knows nothing of what was held. */
export class UnattendedRun {
  private code: number | undefined;
  private listens = false;

  tell(text: string): void {
    process.stderr.write(`${text}\n`);
  }

  /** The hosts set their own code as they end, so this one is set last of all. */
  exitWith(code: number | undefined): void {
    this.code = code;
    if (this.listens) return;
    this.listens = true;
    process.once('exit', () => {
      if (this.code === undefined) return;
      process.exitCode = this.code;
      const words = LAST_WORDS.get(this.code);
      if (words) this.tell(words);
    });
  }

  /** A member's process leaves the verdict on the task to its lead's. */
  note({ watch, member }: Pick<Session, 'watch' | 'member'>, { notice, task }: Ruling): void {
    if (notice) this.tell(notice);
    if (task && !watch && !member) this.exitWith(exitCodeOf(task));
  }
}
