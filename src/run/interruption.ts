/** Thrown to leave a task unfinished, for `--resume`. `paused` stops the whole run; `waiting` only this task. */
export class Interruption extends Error {
  readonly status: 'paused' | 'waiting';

  constructor(status: 'paused' | 'waiting', reason: string) {
    super(reason);
    this.status = status;
  }
}
