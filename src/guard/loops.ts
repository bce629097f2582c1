import { inspectCommand } from '../grading/commands.js';
import { hashText } from '../recovery/hash.js';
import { programOf } from '../shell/words.js';
import type { CallEvent, GuardEvent } from './events.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import type { TaskUpdate } from './update.js';
import { asksForReview } from './work-names.js';

/** What has been done more than once since a person last spoke. Calls are kept only as hashes. */
export interface RepeatCounts {
  /** The latest distinct calls, each with how often it was made since anything new happened. */
  calls: { key: number; by?: string; writes: boolean; count: number }[];
  /** How often each helper was set to work since it last changed a file. */
  helpers: Record<string, number>;
}

const MOST_REPEATS = 10;
const MOST_HELPER_ROUNDS = 5;
/** A loop of more distinct calls than this is left to the budget. */
const CALLS_KEPT = 12;
const HELPERS_KEPT = 32;

/** Waiting, or looking at something that changes by itself: a build, a service, a log. */
const POLLS = new RegExp(
  [
    String.raw`(?:^|[\s;&|(])(?:sleep|start-sleep|wait|watch|curl|ps|pgrep|lsof|jobs)(?![\w./-])`,
    // After a pipe, `tail` only shortens the output of another command.
    String.raw`(?:^|[;&(\n])\s*tail `,
    String.raw`(?:^|[;&|(\n]\s*)(?!git )[\w.-]+ (?:[\w.-]+ ){0,2}(?:status|checks|logs?|view|list|get|describe[\w-]*|ps)(?:\s|$)`,
    String.raw`\bcat \S+\.(?:log|out(?:put)?)\b`,
  ].join('|'),
  'i',
);
const POLLING_TOOL = /wait|sleep|poll|status|logs?\b|check|snapshot|screenshot|(?:get|list).*(?:run|job|build|deploy)/i;

function polls(event: CallEvent): boolean {
  return event.kind === 'command'
    ? POLLS.test(event.command)
    : event.kind === 'tool' && POLLING_TOOL.test(event.tool.tool);
}

/** Two writes to one file are the same call only if their text is known to be. */
function keyOf(event: CallEvent): number | undefined {
  if (event.kind === 'command') return hashText(event.command);
  const content = event.kind === 'tool' ? event.tool : event.edits?.filter(({ newText }) => newText !== undefined);
  return content && Object.keys(content).length > 0 ? hashText(JSON.stringify(content)) : undefined;
}

function countCall(repeats: RepeatCounts, event: CallEvent): Objection | undefined {
  const by = event.by?.id;
  const made = keyOf(event);
  // Only a repeat is tested for polling, as that pattern is slow to compile.
  const key = repeats.calls.some((each) => each.key === made) && polls(event) ? undefined : made;
  const writes = event.kind === 'write';
  const earlier = repeats.calls.find((each) => each.key === key && each.by === by);
  // After a write, any call may give something new. After a poll or a new call, its maker has learnt something.
  // An edit is a loop only when it is repeated with no call between.
  for (const each of repeats.calls) {
    if (each !== earlier && (writes || (each.by === by && (!earlier || each.writes)))) each.count = 0;
  }
  if (!earlier && key !== undefined)
    repeats.calls = [...repeats.calls, { key, by, writes, count: 1 }].slice(-CALLS_KEPT);
  if (!earlier || ++earlier.count <= MOST_REPEATS) return undefined;
  const advice = 'Try something else, or tell the user what is in the way. To wait for something, sleep between looks.';
  return denial('loop', `you have made this same call ${MOST_REPEATS} times, and nothing has changed. ${advice}`);
}

/** Another agent that a command starts. Reviews count together, however they are worded. */
function agentsRunBy({ situation }: TaskUpdate, command: string): string[] {
  const { agentPrograms = [], policy } = situation;
  const words = command.split(/[^\w-]+/);
  if (!agentPrograms.some((program) => words.includes(program))) return [];
  return inspectCommand(policy.grading, command).commands.flatMap((argv) => {
    const isReview = agentPrograms.includes(programOf(argv)) && asksForReview(argv.slice(1).join(' '));
    return isReview ? `command ${programOf(argv)}` : [];
  });
}

function helpersOf(update: TaskUpdate, event: GuardEvent): string[] {
  if (event.kind === 'resume') return [`member ${event.name}`];
  if (event.kind === 'command') return agentsRunBy(update, event.command);
  const titled = event.kind === 'spawn' ? event.members.filter(({ title }) => title) : [];
  return titled.map(({ name, title }) => `title ${hashText(`${name} ${title}`)}`);
}

/** A member that changes files is doing work, and may be given more of it. */
function creditAuthor({ task }: TaskUpdate, { helpers }: RepeatCounts, id: string): void {
  const member = task.members.find(({ names }) => names.includes(id));
  for (const name of [id, ...(member?.names ?? [])]) delete helpers[`member ${name}`];
}

/**
 * Stops a call that is made again and again with nothing new between, and a helper that is sent over the same work
 * round after round. The rounds of a gate have limits of their own, which `judgeRest` keeps.
 */
export function judgeLoops(update: TaskUpdate, event: GuardEvent, judgeRest: () => Judgement): Judgement {
  const { task } = update;
  if (event.kind === 'prompt' && event.from !== 'machine') delete task.repeats;
  const isCall = event.kind === 'write' || event.kind === 'command' || event.kind === 'tool';
  if (!isCall && event.kind !== 'spawn' && event.kind !== 'resume') return judgeRest();
  task.repeats ??= { calls: [], helpers: {} };
  const { repeats } = task;
  if (event.kind === 'write' && event.by) creditAuthor(update, repeats, event.by.id);
  const helpers = helpersOf(update, event);
  const advice = 'Start no more of them. Finish the work yourself, or give the user what is still open.';
  const overused = helpers.some((name) => (repeats.helpers[name] ?? 0) >= MOST_HELPER_ROUNDS)
    ? denial('loop', `the same helper has already been over this task ${MOST_HELPER_ROUNDS} times. ${advice}`)
    : undefined;
  const objection = overused ?? (isCall ? countCall(repeats, event) : undefined);
  if (objection) return { objection, effect: () => judgeRest().effect?.() };
  const rest = judgeRest();
  if (helpers.length > 0 && rest.objection?.answer !== 'deny') {
    const counted = helpers.map((name) => [name, (repeats.helpers[name] ?? 0) + 1] as const);
    repeats.helpers = Object.fromEntries([...Object.entries(repeats.helpers).slice(-HELPERS_KEPT), ...counted]);
  }
  return rest;
}
