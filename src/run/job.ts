import type { Policy } from '../policy/policy.js';
import type { Settings } from '../recovery/files/settings.js';
import type { Workspace } from '../storage/workspace.js';
import type { Agent } from './agent.js';
import type { GuardLink } from './guard-link.js';
import type { Journal } from './journal.js';
import type { TaskRow } from './run.schema.js';
import type { Trees } from './trees.js';

/** What a worktree is made from. */
export interface WorktreeSite {
  project: string;
  /** Where in the project the user is, and so where the agent and the check run. */
  subfolder: string;
  /** The run's id, which marks its worktrees. */
  id: string;
  trees: Trees;
  /** The policy's files, from the project. A check or an agent in a worktree that runs Tiergate must find them. */
  policyFiles: string[];
  settings: Pick<Settings, 'setup' | 'copy' | 'timeouts'>;
}

export interface RunTask extends TaskRow {
  /** Names the task within its run, whatever is added to the list around it. */
  key: string;
  check: string;
  domain: string;
}

/** What the tasks of one run share. */
export interface ActiveRun extends WorktreeSite {
  policy: Policy;
  workspace: Workspace;
  settings: Settings;
  agent: Agent;
  /** USD, over all tasks and all resumptions. */
  limit?: number;
  spent: number;
  calledAgent?: boolean;
  /** Set once an agent has run with no known cost. */
  unpriced?: boolean;
  /** The checks that have been seen to start. */
  startedChecks: Set<string>;
}

export interface Job {
  run: ActiveRun;
  task: RunTask;
  journal: Journal;
  guard: GuardLink;
  note(message: string): void;
}

/** A job that has taken its copy of the user's files. */
export interface SeededJob extends Job {
  seed: string;
}
