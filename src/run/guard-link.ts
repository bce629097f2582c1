import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Actor, GuardEvent } from '../guard/events.js';
import type { Report } from '../guard/review.js';
import { type ConfirmOptions, confirmTask } from '../guard/session/confirm-task.js';
import { MEMBER_VARIABLE, memberEnv } from '../guard/session/membership.js';
import { type Submitted, submit } from '../guard/session/session.js';
import { readSession, type SessionKey } from '../guard/session/store.js';
import { findWorkspace, makeLocalDir, POLICY_FOLDER, type Workspace } from '../storage/workspace.js';
import type { Gate, Tier } from '../tiers.js';
import { Interruption } from './interruption.js';
import type { Worktree } from './worktree.js';

/** The folders of local state through which a guard inside an agent joins its task. */
const SHARED_STATE = ['sessions', 'ledger'];

export interface Standing {
  tier: Tier;
  /** Set when a person refused the task: what to tell the user. */
  refusal?: string;
}

/** A task of `run` is a task of the guard, so that grading, approval and the record of its gates each have one home. */
export class GuardLink {
  private key?: SessionKey;

  constructor(
    private readonly workspace: Workspace,
    private readonly text: string,
  ) {}

  /** Grades the task and, if its tier needs it, gets a person's answer. With nobody there, the task waits. */
  async confirm(options?: ConfirmOptions): Promise<Standing> {
    const { status, tier, message, env } = await confirmTask(this.workspace, this.text, options);
    this.key = JSON.parse(env[MEMBER_VARIABLE] as string);
    if (status === 'unattended') throw new Interruption('waiting', message);
    return { tier, refusal: status === 'refused' ? message : undefined };
  }

  /** Grades it again with the paths that a result changes. */
  async regrade(paths: string[]): Promise<Standing> {
    const ruling = await this.submit({ kind: 'write', call: 'result', paths });
    return ruling?.task && !ruling.objection ? { tier: ruling.task.tier } : this.confirm();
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

  /** Lets an agent that works in this worktree join the task, and returns the environment that it needs for that. */
  admit({ root, cwd }: Worktree, actor: Actor): Record<string, string> {
    // A guard looks upward for the policy, so this is where it finds one that is kept outside the repository.
    if (this.workspace.root) symlinkSync(this.workspace.root, join(dirname(root), POLICY_FOLDER), 'junction');
    const { localDir } = findWorkspace({ cwd });
    for (const name of localDir.startsWith(root) ? SHARED_STATE : []) {
      symlinkSync(makeLocalDir(this.workspace.localDir, name), join(makeLocalDir(localDir), name), 'junction');
    }
    return this.key ? memberEnv(this.key, actor) : {};
  }

  private async submit(event: GuardEvent): Promise<Submitted | undefined> {
    return this.key && submit({ ...this.key, workspace: this.workspace }, event);
  }
}
