import { noProgress } from '../gates/engine.js';
import { type Grade, gradeTask } from '../grading/grade.js';
import { isOnlyNamed, joinRequests, type Request, requestOf } from '../grading/request.js';
import { debtAfter, hasUnreviewedChange } from './debt.js';
import type { PromptEvent } from './events.js';
import type { Rating, TaskState } from './task.js';
import type { TaskUpdate } from './update.js';
import {
  acceptsProposal,
  asksAboutIt,
  closingQuestion,
  dropsTask,
  isFollowUp,
  isGoAhead,
  isReply,
  opensWithApproval,
  opensWithYes,
  refersBack,
  withoutListings,
  withoutPreamble,
} from './wording.js';
import { changedFiles, lookAtWork, ratingOf } from './work.js';
import { asksForReview } from './work-names.js';

const LONGEST_PROPOSAL = 4000;

/** A text as it is graded now, and as it counts once something is changed. */
interface Reading {
  text: string;
  grade: Grade;
  words: Request;
  ifChanged: Rating;
}

function read({ situation }: TaskUpdate, text: string): Reading {
  const grade = gradeTask(situation.policy.grading, { text });
  const asChange = grade.tier === 'T0' ? gradeTask(situation.policy.grading, { text }, { changing: true }) : grade;
  return { text, grade, words: requestOf(asChange, text), ifChanged: ratingOf(asChange) };
}

function asksForHeavyStep(words: Request): boolean {
  return words.tier === 'T3' && !isOnlyNamed(words);
}

/** Code, logs and tables name much that is not proposed, so they count only if they hold a heavy step. */
function readProposal(update: TaskUpdate, message: string): Reading {
  // An agent that mentions a tier does not set one.
  const text = message.slice(-LONGEST_PROPOSAL).replace(/\bT[0-3]\b/gi, '');
  const whole = read(update, text);
  const prose = withoutListings(text);
  return prose === text || asksForHeavyStep({ ...whole.words, long: true }) ? whole : read(update, prose);
}

/** Keeps the grade of what the agent proposed, and none of its text. After work, only a closing question proposes. */
export function rememberLastMessage(update: TaskUpdate, message: string | undefined): void {
  const { task } = update;
  if (message === undefined) return;
  const question = closingQuestion(message);
  task.askedUser = question !== undefined;
  const hasWorked = changedFiles(task.files).length > 0 || (task.acted && task.tier !== 'T0' && !question);
  const text = hasWorked ? question : message;
  const reading = text ? readProposal(update, text) : undefined;
  task.proposal =
    reading && reading.words.tier > 'T1'
      ? { words: { ...reading.words, long: true }, ifChanged: reading.ifChanged }
      : undefined;
}

/** A heavy act, or nothing but light work. A verb such as "change" fits a remark on the present task as well. */
function namesItsOwnWork({ tier, basis, hits }: Grade): boolean {
  const live = hits.filter(({ negatedBy }) => !negatedBy);
  const heavy = live.filter((hit) => hit.tier > 'T1');
  const named = heavy.length > 0 ? heavy.some(({ kind }) => kind === 'act') : live.some(({ kind }) => kind === 'light');
  return tier !== 'T0' && (basis === 'explicit' || named);
}

/** Whether the prompt belongs to the present task. */
function carriesOn(update: TaskUpdate, { text, from, planning }: PromptEvent, { grade, words }: Reading): boolean {
  const { task, cell, situation } = update;
  if (from !== 'person') return true;
  if (situation.gatesRunBy === 'run') return hasUnreviewedChange(situation, task);
  if (isFollowUp(text)) return true;
  if (dropsTask(text)) return false;
  // The pattern is slow to compile, and a light task has nothing to pass on.
  if ((task.proposal || task.tier > 'T1' || task.words.tier > 'T1') && acceptsProposal(text)) return true;
  const hasChanged = changedFiles(task.files).length > 0;
  if (!hasChanged && !task.acted && opensWithYes(text)) return true;
  if (task.tier === 'T0' && grade.tier === 'T0') return words.tier < 'T2' && asksAboutIt(text);
  if (task.tier === 'T0')
    return refersBack(text) || ((!!task.askedUser || opensWithApproval(text)) && !namesItsOwnWork(grade));
  if (cell.gates.length === 0) return false;
  if (task.membersAtWork) return true;
  const answers = task.askedUser && !(grade.tier > 'T1' && namesItsOwnWork(grade));
  if (hasUnreviewedChange(situation, task)) return !situation.watch && (answers || (!task.outcome && isReply(text)));
  // A plan or a failing test may be all that has been written, and then the code is still to come.
  if (hasChanged)
    return (
      !!task.pending &&
      changedFiles(task.files).every(({ inert }) => inert) &&
      (answers || isReply(text) || refersBack(text))
    );
  // "eu-west-1", "why in batches?" or "no, use the other script" must not turn a deployment into a light task.
  const isRemark = !(task.acted && task.outcome) && !words.long && !namesItsOwnWork(grade);
  return !!task.pending && (planning || answers || isReply(text) || refersBack(text) || isRemark);
}

function addWords(task: TaskState, { words, ifChanged }: Pick<Reading, 'words' | 'ifChanged'>): void {
  const overruled = task.words.overruled ?? [];
  const hits = words.hits.filter(({ rule }) => !overruled.includes(rule));
  if (words.tier > 'T1' && !hits.some(({ tier }) => tier >= words.tier)) return;
  task.words = joinRequests(task.words, { ...words, hits });
  if (ifChanged.tier > (task.ifChanged ?? task).tier) task.ifChanged = ifChanged;
}

/** Work that has passed its gates is closed, so that what follows is weighed by itself and has all its rounds. */
function closePassedWork({ task, situation }: TaskUpdate): void {
  const wasJudged = task.waived || task.gates.review.passed || task.gates.verification.passed;
  const isClosed = situation.watch ? task.outcome : wasJudged && (task.outcome === 'done' || task.outcome === 'waived');
  if (!isClosed) return;
  const gates = { ...noProgress(), requirements: task.gates.requirements };
  Object.assign(task, { files: [], gates, floor: undefined, waived: undefined });
}

/** A turn that joins a task may raise it. One that adds a dangerous act is more than the person confirmed. */
function join(update: TaskUpdate, { text, from }: PromptEvent, reading: Reading): void {
  const { task } = update;
  const { grade } = reading;
  if (from === 'person') closePassedWork(update);
  const goesAhead = from === 'person' && (isFollowUp(text) ? isGoAhead(text) : grade.tier !== 'T0');
  const accepts = (): boolean =>
    !namesItsOwnWork(grade) || acceptsProposal(text) || refersBack(text) || opensWithYes(text);
  const added = [reading, ...(goesAhead && task.proposal && accepts() ? [task.proposal] : [])];
  const known = [...task.rules, ...task.words.hits.map(({ rule }) => rule)];
  const addsAct = added.find(({ words }) =>
    words.hits.some(
      ({ kind, tier, rule, negatedBy }) => kind === 'act' && tier === 'T3' && !negatedBy && !known.includes(rule),
    ),
  );
  if (addsAct && task.tier === 'T3' && grade.tier !== 'T0') {
    Object.assign(task, { why: addsAct.ifChanged.why, approval: undefined, asked: [] });
  }
  update.findDomain({ text });
  update.tell(`still ${task.why}`);
  // A question about the task asks for no work, so its words count only for a task that is itself a question.
  if (grade.tier !== 'T0' || task.tier === 'T0' || goesAhead) for (const each of added) addWords(task, each);
  if (goesAhead || (grade.tier !== 'T0' && !isFollowUp(text))) update.beginChanging('prompt');
}

/** What a person overruled holds for the same files in the next tasks, for as long as their answer does. */
function excuseAfter({ task, situation }: TaskUpdate, { words }: Reading): TaskState['excused'] {
  const { excused } = task;
  return excused && situation.now < excused.expires && words.tier < 'T3' ? excused : undefined;
}

function start(update: TaskUpdate, reading: Reading): void {
  const { task, situation } = update;
  const { grade, words, ifChanged } = reading;
  // Under `--watch` nobody was told to run the gates, and a guarded agent would have.
  const debt = situation.watch || situation.gatesRunBy === 'run' ? undefined : debtAfter(situation, task);
  const kept = { debt, versions: task.versions, excused: excuseAfter(update, reading) };
  update.start(ratingOf(grade), grade.basis, reading.text);
  Object.assign(update.task, kept, { words, ifChanged: grade.tier === 'T0' ? ifChanged : undefined });
  update.tell(update.task.why);
}

export function onPrompt(update: TaskUpdate, given: PromptEvent): void {
  const event = { ...given, text: withoutPreamble(given.text) };
  const { text, from } = event;
  if (from === 'machine') update.task.window ??= update.task.lastWindow;
  delete update.task.lastWindow;
  if (from === 'machine' && !update.isFirst) return;
  if (from === 'person' && update.task.window && !update.task.membersAtWork) {
    // The last turn was broken off, so no finish has looked at what its commands changed.
    lookAtWork(update);
    delete update.task.window;
  }
  rememberLastMessage(update, event.lastMessage);
  const whole = read(update, given.text);
  // A heavy step counts wherever it stands.
  const reading = text === given.text.trim() || asksForHeavyStep(whole.words) ? whole : read(update, text);
  const isNew = update.isFirst || !carriesOn(update, event, reading);
  const before = update.task.tier;
  if (isNew) start(update, reading);
  else join(update, event, reading);
  const { task } = update;
  if ((isNew || task.tier > before) && update.cell.gates.length > 0) task.pending = true;
  task.prompts = (task.prompts ?? 0) + 1;
  if (from === 'person') {
    task.reviewAsked ||= asksForReview(text);
    Object.assign(task, { reminders: 0, haltedBy: undefined, proposal: undefined, askedUser: undefined });
    if (task.held === 'refused') task.held = 'waiting';
  }
  update.brief();
}
