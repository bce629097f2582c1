import { hashOf } from '../../policy/hash.js';
import type { Workspace } from '../../storage/workspace.js';
import type { Tier } from '../../tiers.js';
import { covers, fearsHeavyWork, needsConfirmation } from '../confirmation.js';
import type { TaskState } from '../task.js';
import { askPerson, type Dialog } from './ask.js';
import type { Lead } from './membership.js';
import { loadSetting, type Session, submit } from './session.js';
import { readSession } from './store.js';
import { terminalDialog } from './terminal.js';

export interface Confirmation {
  /** `confirmed` also stands for a task that needs no confirmation, or that a person lowered until it needed none. */
  status: 'confirmed' | 'refused' | 'unattended';
  /** The tier to work at: lower than the grade if a person lowered it. */
  tier: Tier;
  /** What to tell the user when the task may not start. */
  message: string;
  /** With its `memberEnv`, a guard that is installed in the agent joins this task and does not ask again. */
  lead: Lead;
}

export interface ConfirmOptions {
  /** Default: this process's terminal, if it has one. `false` never asks. */
  dialog?: Dialog | false;
  /** The work will not start from here, so the approval is left for the agent that is given the same text. */
  onlyPlanning?: boolean;
}

/** Finds a valid approval, else asks in the terminal, else leaves the request for `tiergate confirm`. */
export async function confirmTask(
  workspace: Workspace,
  text: string,
  options: ConfirmOptions = {},
): Promise<Confirmation> {
  const { dialog = terminalDialog(), onlyPlanning } = options;
  const session: Session = {
    workspace,
    host: 'cli',
    session: hashOf(text.trim()).slice(0, 16),
    canAsk: Boolean(dialog),
  };
  const earlier = readSession(workspace.localDir, session)?.task;
  const answered = earlier && (earlier.held || covers(earlier.approval, earlier, await loadSetting(workspace)));
  let ruling = await submit(session, { kind: 'prompt', text, from: answered ? 'machine' : 'person' });
  const task = (): TaskState => ruling.task as TaskState;
  const open = (): boolean =>
    needsConfirmation(ruling.setting, task()) && (onlyPlanning === true || fearsHeavyWork(task()));
  if (open() || !onlyPlanning) ruling = await submit(session, { kind: 'begin' });
  const answer = open() && dialog && (await askPerson(dialog, ruling.setting, task()));
  if (answer) ruling = await submit(session, { kind: 'answer', answer, via: 'terminal', shown: task() });
  if (answer && !open() && !onlyPlanning) ruling = await submit(session, { kind: 'begin' });

  const { id, tier, held } = task();
  const status = !open() ? 'confirmed' : held === 'refused' ? 'refused' : 'unattended';
  const state =
    status === 'refused'
      ? `A person refused this ${tier} task. To change that`
      : `A person must confirm this ${tier} task before it starts. To do so`;
  return {
    status,
    tier,
    message: `${state}, run "tiergate confirm ${id}" in a terminal, then run this again.`,
    lead: { workspace, host: session.host, session: session.session },
  };
}
