import type { Progress } from '../gates/engine.js';
import type { Report } from '../gates/report.js';
import type { Request } from '../grading/request.js';
import type { FileFacts, Hit } from '../grading/task.js';
import type { DomainMatch } from '../planning/domains.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate, Tier } from '../tiers.js';
import type { Answers } from './approvals.js';
import type { Spending } from './budget.js';
import type { Outcome } from './ledger-entries.js';
import type { RepeatCounts } from './loops.js';

/** A tier, the line that explains it, and the grading rules that led to it. */
export interface Rating {
  tier: Tier;
  why: string;
  rules: string[];
  /** The hit that weighs most. */
  cause?: Pick<Hit, 'rule' | 'kind' | 'text'>;
}

export interface Approval {
  tier: Tier;
  policy: string;
  expires: number;
  /** Present when the person lowered the task to `tier`: the grading rules that they overruled. */
  overruled?: string[];
  /** Given in a terminal and not yet acted on, so a rerun of the same request may take it over. */
  unused?: true;
}

/** One file of a task's work: what the change amounts to, and where the guard knows that from. */
export interface WorkFile extends FileFacts {
  /** Its place on disk. */
  file?: string;
  /** It is part of the policy or its guard. */
  own?: boolean;
  /** It is a gate member's own report, which is no work. */
  report?: boolean;
  /** A call of this session wrote it. */
  written?: boolean;
  /** The calls that wrote it, until the disk shows their effect. */
  calls?: string[];
  /** The ids of its content before the task, and at the last look. */
  base?: string;
  version?: string;
  /** Tells whether anything has touched it since. */
  stamp?: string;
  /** At the last look it was not as the task found it. */
  differs?: boolean;
  /** At the last look it lay in a stash or a commit, and not on disk. */
  shelved?: boolean;
}

/** Commands have run since this time, so a file that was touched later may be their work. */
export interface Window {
  since: number;
  /** The folders of the repositories in which they ran, each with the size that git's log of HEAD had. */
  reflogs: Record<string, number>;
  /** When the first of them began that may write something new. The others only file or fetch work that exists. */
  editsSince?: number;
  /** One of them stashed files, so bringing a stash back writes nothing new. */
  stashed?: boolean;
  /** When the last script or patch among them began. */
  script?: number;
}

export interface Change {
  files?: WorkFile[];
  /** The member that makes it; absent for the lead. */
  by?: string;
  window?: Window;
  /** It runs something whose effect the guard cannot read. */
  acts?: boolean;
}

/** Work of an earlier task that has not passed its gates. */
export interface Debt {
  id: string;
  rating: Rating;
  files: WorkFile[];
  confirmed?: boolean;
  /** Its requirements were frozen. */
  frozen?: boolean;
}

/** A tool call that the host has put to a person. Only seeing it run tells the answer. */
export interface Asked {
  call: string;
  tier: Tier;
  policy: string;
  change?: Change;
  /** The role of the gate's member that the call starts. */
  role?: string;
}

export interface TeamMember {
  /** The tool call that started it. */
  call: string;
  /** The ids and names by which the host addresses it. */
  names: string[];
  role?: string;
  work: WorkKind;
  /** The call that started it has ended well. */
  launched?: boolean;
  /** The host has given its id. */
  identified?: boolean;
  /** It joined with nothing to do, so it is more than one round's holder of a gate. */
  standing?: boolean;
  busy: boolean;
  /** Files changed while it was judging them. */
  outdated?: boolean;
  /** It judges side by side with others, and their reports make one round. */
  parallel?: boolean;
  /** Its report, until the others of its round have given theirs. */
  report?: Report;
}

/** All that the guard knows of a task. Of a prompt or a command it holds only the words that rules matched. */
export interface TaskState extends Rating {
  id: string;
  /** A hash of the request that began it. */
  request: string;
  domain: string;
  /** Every domain that its words and files have matched, the leading one first. */
  matches?: DomainMatch[];
  /** How many pieces of guidance the lead has been given besides its own domain's. */
  guided?: number;
  /** What its prompts, and the proposals that they accepted, say of the work. */
  words: Request;
  /** How many of the session's latest prompts are its own. */
  prompts?: number;
  /** What the task becomes once it changes something. */
  ifChanged?: Rating;
  /** A prompt asked for T2 or T3 work, and no code has been written: it is being planned, or was interrupted. */
  pending?: true;
  /** A command has run that may have been the work itself, such as a deployment. */
  acted?: boolean;
  /** The agent's last message ended in a question. */
  askedUser?: boolean;
  /** The grade of what the agent last proposed. A go-ahead adds it to `words`. */
  proposal?: { words: Request; ifChanged: Rating };
  /** The agent or a reviewer raised the task. */
  raised?: Rating & { from: Tier; at: number };
  /** While one of these files is changed, the work settles no lower than this. */
  floor?: Rating & { paths: string[] };
  /** The rules that a person overruled by lowering this task or one before it, and the files that it was about. */
  excused?: { rules: string[]; paths: string[]; expires: number };
  reviewAsked: boolean;
  files: WorkFile[];
  window?: Window;
  /** The window that the last finish closed. A command that runs on in the background opens it again when it ends. */
  lastWindow?: Window;
  /** By place on disk, the content id of each file when the session last looked at it. */
  versions?: Record<string, string>;
  debt?: Debt;
  authors: string[];
  members: TeamMember[];
  gates: Progress;
  approval?: Approval;
  asked: Asked[];
  /** The questions about single actions, which quote their targets, and the answers. */
  answers?: Answers;
  /** The host showed that a person typed the last prompt, so they can answer with one. */
  typed?: boolean;
  /** The review that a T3 task owes before its first action has passed. */
  actionReviewed?: true;
  /** The task was stopped for want of a confirmation. */
  held?: 'waiting' | 'refused';
  /** The files that the stopped call would have written. */
  heldPaths?: string[];
  spending?: Spending;
  repeats?: RepeatCounts;
  waived?: true;
  /** The gate that failed for good. Nothing changes until a person has spoken. */
  haltedBy?: Gate;
  /** How often the lead has been kept from finishing since a person last spoke or a round last ended. */
  reminders: number;
  /** The lead's last turn ended while it waited for its members. */
  membersAtWork?: boolean;
  /** What the user was told at the last finish. A later change or round clears it. */
  outcome?: Outcome;
}
