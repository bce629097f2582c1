import { onCommand, onWrite, recordChange } from './changes.js';
import { approve, holdsForPerson, onAnswer } from './confirmation.js';
import type { Decision, GuardEvent, RanEvent, Situation } from './events.js';
import { onFinish } from './gates.js';
import { onPrompt } from './prompts.js';
import { onReport } from './reports.js';
import { Step, type TaskFact, UNSEEN } from './step.js';
import type { TaskState } from './task.js';
import { onResume, onSpawn, onSwarm, onTeam, release } from './team.js';

export interface Ruling extends Decision {
  /** The task after the event; absent while the session has none. */
  task?: TaskState;
  facts: TaskFact[];
}

/** Having asked is not an approval. The very call that was asked about, seen to have run, is. */
function onRan(step: Step, { call, failed, started }: RanEvent): void {
  const { task } = step;
  const asked = task.asked.find((each) => each.call === call);
  task.asked = task.asked.filter((each) => each !== asked);
  if (asked?.change) recordChange(step, asked.change);
  if (asked && !failed && task.held) approve(step, asked, 'host');
  if (failed) release(step, call);
  const member = task.members.find((each) => each.call === call);
  if (member && started) Object.assign(member, { identified: true, names: [...new Set([...member.names, started])] });
}

function onBegin(step: Step, { call }: { call?: string }): void {
  if (call === undefined) step.task.unsent = holdsForPerson(step);
  else holdsForPerson(step, { call, change: { paths: [] } });
}

type Rules = { [Kind in GuardEvent['kind']]: (step: Step, event: Extract<GuardEvent, { kind: Kind }>) => unknown };

const RULES: Rules = {
  prompt: onPrompt,
  begin: onBegin,
  write: onWrite,
  command: onCommand,
  spawn: onSpawn,
  resume: onResume,
  team: onTeam,
  swarm: onSwarm,
  ran: onRan,
  report: onReport,
  finish: onFinish,
  answer: onAnswer,
  recap: (step) => step.brief(),
};

/** The guard: a task's state and an event give the new state, what to record, and the answer. */
export function decide(situation: Situation, before: TaskState | undefined, event: GuardEvent): Ruling {
  if (!before && ['ran', 'report', 'finish', 'begin', 'recap'].includes(event.kind)) return { facts: [] };
  // `structuredClone` would load Node's worker messaging on every hook call.
  const step = new Step(situation, before && JSON.parse(JSON.stringify(before)));
  if (!before && event.kind !== 'prompt') step.start(UNSEEN, 'default');
  (RULES[event.kind] as (step: Step, event: GuardEvent) => unknown)(step, event);
  if (situation.broken && event.kind === 'prompt') {
    step.tell(`the policy is broken, so no other file may change until it is mended.\n${situation.broken}`);
  }
  return { ...(!situation.watch && step.decision), task: step.task, facts: step.facts };
}
