import type { JudgedAction, JudgedCall, ToolUse } from '../actions/action.js';
import type { Report } from '../gates/report.js';
import type { FileFacts } from '../grading/task.js';
import type { Member } from '../planning/members.js';
import type { Policy } from '../policy/policy.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate, Gear, Tier } from '../tiers.js';
import type { Grant } from './approvals.js';
import type { SpendMeter } from './budget.js';
import type { Approval, TaskState, Window, WorkFile } from './task.js';

/** A member, as the host identifies it. */
export interface Actor {
  id: string;
  role?: string;
}

export interface PromptEvent {
  kind: 'prompt';
  text: string;
  /** A `schedule` carries an instruction but is no new request. A `machine` turn, such as a report, is neither. */
  from: 'person' | 'schedule' | 'machine';
  /** The host shows that a person typed it, so `confirm CODE` counts as their answer. */
  typed?: boolean;
  /** The host is in a mode in which the agent only plans. */
  planning?: boolean;
  /** What the agent said last, for a host that gives it here and not at the finish. */
  lastMessage?: string;
}

export interface ToolCall {
  call: string;
  by?: Actor;
}

/** What a call writes to one file. A host gives the texts if it has them, else the counts, else only the path. */
export interface FileEdit {
  path: string;
  /** The text that is replaced. It is absent when the call gives the whole file. */
  oldText?: string;
  newText?: string;
  /** The lines of the new and of the old text. */
  added?: number;
  removed?: number;
  deleted?: boolean;
}

export interface WriteEvent extends ToolCall {
  kind: 'write';
  paths: string[];
  /** A file may have several edits, or none if the host does not say what is written. */
  edits?: FileEdit[];
  /** Present if the tool is not the host's own. */
  tool?: ToolUse;
}

export interface CommandEvent extends ToolCall {
  kind: 'command';
  command: string;
}

/** A tool of an MCP server or an extension that neither edits a file nor runs a command. */
export interface ToolEvent extends ToolCall {
  kind: 'tool';
  tool: ToolUse;
  /** By its name, it changes nothing. */
  reads: boolean;
}

export type CallEvent = WriteEvent | CommandEvent | ToolEvent;

export interface Assignment {
  name?: string;
  role?: string;
  /** Its short title. With `role`, this tells the kind of work where the host does not. */
  title?: string;
  work?: WorkKind;
  /** It joins the team with nothing to do yet, so no round starts. */
  idle?: boolean;
  /** A round that the host runs when its turn comes, for a member that it picks. */
  queued?: boolean;
}

export interface SpawnEvent extends ToolCall {
  kind: 'spawn';
  members: Assignment[];
}

/** More work for a member that already exists. */
export interface ResumeEvent extends ToolCall {
  kind: 'resume';
  name: string;
}

/** A whole team made from a profile. `offered` lists the profiles there are. */
export interface TeamEvent extends ToolCall {
  kind: 'team';
  profile?: string;
  offered: { name: string; domain: string; tier: Tier }[];
}

/** A script that starts agents out of the guard's sight. */
export interface SwarmEvent extends ToolCall {
  kind: 'swarm';
}

/** A tool call has ended. `started` is the id of the member that it started. */
export interface RanEvent {
  kind: 'ran';
  call: string;
  failed?: boolean;
  started?: string;
}

export interface ReportEvent {
  kind: 'report';
  by: Actor;
  report: Report;
  /** The gate, where the host records it. Otherwise it is the one that the member was started for. */
  gate?: Gate;
  /** The member can be sent back once to give its verdict. */
  returnable?: boolean;
  transcript?: string;
}

export interface FinishEvent {
  kind: 'finish';
  /** What the agent said last. A reply such as "go ahead" is graded with it. */
  lastMessage?: string;
  /** Members are still at work, and the host will wake the lead when they end. */
  membersAtWork?: boolean;
  /** The host says that no member is running, so one that has not reported was killed or never started. */
  membersGone?: boolean;
  /** The host cannot make the lead go on. */
  final?: boolean;
}

/** All that a task changed, from a program that keeps its files itself. */
export interface ResultEvent {
  kind: 'result';
  files: FileFacts[];
}

export type Answer =
  | { choice: 'confirm' }
  | { choice: 'refuse'; reason?: string }
  | { choice: 'lower'; tier: Tier; reason: string }
  | { choice: 'waive'; reason: string };

export interface AnswerEvent {
  kind: 'answer';
  answer: Answer;
  via: 'host' | 'terminal' | 'prompt';
  /** The question that is answered. Without it, the answer is about the task. */
  code?: string;
  /** The task as the person was shown it. */
  shown: { id: string; tier: Tier };
}

export type GuardEvent =
  | PromptEvent
  | CallEvent
  | SpawnEvent
  | ResumeEvent
  | TeamEvent
  | SwarmEvent
  | RanEvent
  | ReportEvent
  | FinishEvent
  | AnswerEvent
  | ResultEvent
  | { kind: 'raise'; reason: string }
  /** An adapter that runs the gates itself wants to know what the work owes by now. */
  | { kind: 'look' }
  /** Work that the guard cannot read is about to start: a whole prompt. */
  | { kind: 'begin' }
  /**
   * The agent has lost its context, as after a compaction. A `continued` session is a fork or a resumption,
   * and a `cleared` one begins where the user has wiped the last.
   */
  | { kind: 'recap'; continued?: boolean; cleared?: boolean; parent?: string };

/** A file that is written. `own` marks the policy, and the guard's state and settings. */
export interface Place {
  path: string;
  own: boolean;
  /** Its place on disk, with links followed. */
  file?: string;
}

export interface Look extends Pick<TaskState, 'files' | 'versions'> {
  debtFiles: WorkFile[];
  /** Some file is not as the last look left it. */
  moved: boolean;
}

/** What the disk tells of a task's work. Only `look` is costly. */
export interface Disk {
  /** A file's text, and at its first write a record of how it stands. */
  beforeWrite(file: string, task: TaskState): Pick<WorkFile, 'base' | 'stamp'> & { text?: string };
  /** A value that changes whenever the file is touched. */
  stampOf(file: string): string;
  exists(file: string): boolean;
  /** `folders` are those that the call goes into, as typed. */
  openWindow(edits: boolean, folders?: readonly string[]): Window;
  look(task: TaskState): Look;
}

/** All that a decision depends on, besides the task and the event. */
export interface Situation {
  policy: Policy;
  policyHash: string;
  /** Why the user's policy could not be loaded. The built-in one then stands in. */
  broken?: string;
  now: number;
  /** The id that a new task would get, and the hash of this event's request. */
  fresh: { id: string; request: string };
  /** Whether the host can put a question to a person. */
  canAsk: boolean;
  watch: boolean;
  /** An approval that a person gave to an earlier run of the same request. */
  inherited?: Approval;
  inheritedGrants?: Grant[];
  /** The actions in a call. Where work would be discarded, the edge has already kept its copy. */
  actionsOf(call: JudgedCall): JudgedAction[];
  /** Where a path as typed leads. Scratch files lead nowhere. */
  locate(path: string): Place[];
  /** Absent where only the calls are known, as in a replay. */
  disk?: Disk;
  /** Absent where the host does not show what is spent. No budget is kept then. */
  meter?: SpendMeter;
  /** The programs that start an agent. */
  agentPrograms?: readonly string[];
  /** Who starts the gates' members. `run` keeps their order and its repairs itself, so the guard holds no write for them. */
  gatesRunBy: 'lead' | 'adapter' | 'run';
  /** Tells the lead how a gate is run in this host. */
  howToRun(gate: Gate, member: Member, policy: Policy): string;
}

export interface GuardDecision {
  /** Absent when the guard has no objection. A denial's reason is for the model, a question's for the person. */
  objection?: { answer: 'deny' | 'ask'; reason: string; code?: string };
  /** For the user. */
  notice?: string;
  /** For the agent: the rules of its tier. */
  briefing?: string;
  /** The gear of the member that is being started. */
  gear?: Gear;
  /** The adapter is to run the requirements gate, and then put the same event again. */
  awaitsRequirements?: true;
  /** The call is denied until it has been reviewed. The adapter may run that review, and put the same event again. */
  awaitsReviewOf?: JudgedCall;
}
