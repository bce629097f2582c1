import type { Fields } from '../json-fields.js';
import type { Loss } from '../storage/rescue/at-risk.js';
import type { Tier } from '../tiers.js';
import type { ActionRule, CommandSense } from './rules.js';

/** A call to a tool of an MCP server or an extension. */
export interface ToolUse {
  tool: string;
  input: Fields;
}

export type JudgedCall = { command: string } | ToolUse;

export interface Repository {
  branch?: string;
  defaultBranch?: string;
  /** The address of each remote. */
  remotes: Record<string, string>;
}

/** What is read from the disk, and only when a call needs it. Paths are absolute. */
export interface ProjectDisk {
  read(file: string): string | undefined;
  list(folder: string): string[];
  /** Follows links. */
  realPath(path: string): string;
  repository(folder: string): Repository | undefined;
}

/** Where a call is made. Paths are absolute, with `/` between folders. */
export interface Surroundings {
  project: string;
  cwd: string;
  home: string;
  /** The folders of temporary files. */
  scratch: string[];
  /** Without it, a call is judged by its text alone. */
  disk?: ProjectDisk;
}

/** The work that a call would discard, and the folder that its paths start from. */
export interface WorkAtRisk {
  folder: string;
  loss: Loss;
  /** It is one file, as any edit may lose, so the call goes ahead even if no copy can be made. */
  optional?: boolean;
}

/** All the uncommitted work in a folder. */
export const ALL_WORK: Loss = { tracked: ['.'], untracked: ['.'] };

/** What one reader sees in one command. */
export interface Sighting {
  kind: string;
  /** What it acts on, where the command does not say so plainly. */
  target?: string;
  /** The entry of the rules that matched, and where it stands. */
  entry?: { term: string; sense: CommandSense };
  atRisk?: WorkAtRisk;
}

/** One action on one target. */
export interface JudgedAction {
  rule: ActionRule;
  kind: string;
  /** The simple command or the tool call, fit to be shown. */
  command: string;
  target: string;
  /** A sentence that says what would be lost, and where. */
  harm: string;
  /** A person is asked: always under `ask`, and under `ship` for a deploy or a release. */
  asks: boolean;
  /** It acts on stored data or production. */
  review: boolean;
  tier: Tier;
  /** The entry or the kind that found it, and its file. */
  term: string;
  pack: string;
  /** All that decides what it does. An approval covers the actions with the same identity. It may hold secrets. */
  identity: string;
  /** Always present under `save`. */
  atRisk?: WorkAtRisk;
}

/** For a call whose place is not known. Only its relative paths lie in the project. */
export const ANYWHERE: Surroundings = {
  project: '/~/projects/project',
  cwd: '/~/projects/project',
  home: '/~',
  scratch: ['/tmp'],
};
