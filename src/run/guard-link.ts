import type { Report } from '../gates/report.js';
import type { FileFacts } from '../grading/task.js';
import { grantedTier } from '../guard/cells.js';
import type { Actor, GuardEvent } from '../guard/events.js';
import { type ConfirmOptions, confirmTask } from '../guard/session/confirm-task.js';
import { type Lead, memberEnv } from '../guard/session/membership.js';
import { type Submitted, submit } from '../guard/session/session.js';
import { readSession } from '../guard/session/store.js';
import { settledRating } from '../guard/work.js';
import { hostFiles } from '../hosts/registry.js';
import type { Workspace } from '../storage/workspace.js';
import type { Gate, Tier } from '../tiers.js';
import { Interruption } from './interruption.js';

export interface Standing {
  tier: Tier;
  /** Set when a person refused the task: what to tell the user. */
  refusal?: string;
}

/** A task of `run` is a task of the guard, so that grading, approval and the record of its gates each have one home. */
export class GuardLink {
  private key?: Lead;

  constructor(
    private readonly workspace: Workspace,
    private readonly text: string,
  ) {}

  /** The id under which the ledgers know the task. */
  get taskId(): string | undefined {
    return this.key && readSession(this.workspace.localDir, this.key)?.task.id;
  }

  /** The tier whose budget the task has. */
  get budgetTier(): Tier | undefined {
    const task = this.key && readSession(this.workspace.localDir, this.key)?.task;
    return task && grantedTier(task);
  }

  /** Grades the task and, if its tier needs it, gets a person's answer. With nobody there, the task waits. */
  async confirm(options?: ConfirmOptions): Promise<Standing> {
    const { status, tier, message, lead } = await confirmTask(this.workspace, this.text, options);
    this.key = lead;
    if (status === 'unattended') throw new Interruption('waiting', message);
    return { tier, refusal: status === 'refused' ? message : undefined };
  }

  /** The tier that a result owes, by what it changes. If that is T3, a person confirms it first. */
  async settle(files: FileFacts[]): Promise<Standing> {
    const event: GuardEvent = { kind: 'result', files };
    let ruling = await this.submit(event);
    if (ruling?.objection) {
      const standing = await this.confirm();
      if (standing.refusal) return standing;
      ruling = await this.submit(event);
    }
    return ruling?.task ? { tier: settledRating(ruling.setting, ruling.task).tier } : this.confirm();
  }

  /** A guard inside the agent may have stopped it for a person. That is no failure to recover from. */
  async waitIfHeld(): Promise<void> {
    if (this.key && readSession(this.workspace.localDir, this.key)?.task.held) await this.confirm({ dialog: false });
  }

  async recordRound(gate: Gate, by: Actor, report: Report): Promise<void> {
    await this.submit({ kind: 'report', gate, by, report });
  }

  async finish(): Promise<void> {
    await this.submit({ kind: 'finish', final: true });
  }

  /** The environment with which a guard inside an agent joins the task. */
  admit(actor: Actor): Record<string, string> {
    return this.key ? memberEnv(this.key, actor) : {};
  }

  private async submit(event: GuardEvent): Promise<Submitted | undefined> {
    return this.key && submit({ ...this.key, hostFiles: hostFiles() }, event);
  }
}
