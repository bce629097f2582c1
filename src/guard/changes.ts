import { isByProduct } from '../actions/places.js';
import { mustConfirmFirst } from '../grading/settle.js';
import { fearsHeavyWork, inheritApproval, requireConfirmation } from './confirmation.js';
import type { Actor, ResultEvent, ToolCall, WriteEvent } from './events.js';
import { awaitsRequirements, gateObjection } from './gates.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import { seatWriter } from './seats.js';
import type { Change, WorkFile } from './task.js';
import { gateHeldBy } from './team.js';
import type { TaskUpdate } from './update.js';
import { changedFiles, followFiles, recordChange, requestFor, settledRating, withWrites } from './work.js';
import { describeWrite } from './writes.js';

function writeObjection(update: TaskUpdate, by: Actor | undefined, files: WorkFile[]): Objection | undefined {
  const { broken } = update.situation;
  if (broken && files.some(({ own }) => !own)) {
    const reason = `no file outside the policy may change while it is broken. Mend it first:\n${broken}`;
    return denial('broken-policy', reason);
  }
  const gate = by && gateHeldBy(update, by);
  if (!gate) return by && seatWriter(update, by);
  const advice = 'Report the finding. You may write a report such as review.md, and files in the temporary folder.';
  return denial('read-only-member', `you hold the ${gate} gate, so you change no project file. ${advice}`);
}

/** Judges a call that writes `files`. It is `heavy` if it needs the task's confirmation whatever they hold. */
export function judgeChange(
  update: TaskUpdate,
  { call, by }: ToolCall,
  change: Change,
  files: WorkFile[],
  heavy: boolean,
): Judgement {
  const { task, situation } = update;
  const effect = (): void => recordChange(update, change);
  const work = changedFiles(files);
  if (work.length === 0)
    return { objection: heavy ? requireConfirmation(update, { call, change }) : undefined, effect };

  const forbidden = writeObjection(update, by, work);
  if (forbidden) return { objection: forbidden, effect };
  const all = changedFiles(withWrites(task.files, files));
  followFiles(update, work);
  const settled = settledRating(situation, task, all);
  update.beginChanging('write');
  update.raise(settled, 'write');
  // A person who is asked because of the work is told so, and not only what the request said.
  if (settled.tier === 'T3' && !task.approval) Object.assign(task, { why: settled.why, cause: settled.cause });
  const isReal = work.some(({ inert, own }) => own || !inert);
  if (isReal) delete task.pending;
  inheritApproval(update);
  if (isReal && awaitsRequirements(update, by)) {
    update.decision.awaitsRequirements = true;
    return {};
  }
  const isFeared =
    task.held || settled.tier === 'T3' || mustConfirmFirst(situation.policy.grading, requestFor(task, all), all);
  // The gates are checked first, because a call that a person allows runs at once.
  const objection =
    gateObjection(update, by) ??
    (heavy || (isReal && isFeared) ? requireConfirmation(update, { call, change }) : undefined);
  return { objection, effect };
}

export function onWrite(update: TaskUpdate, event: WriteEvent): Judgement {
  const files = [...new Set(event.paths)].flatMap((typed) => {
    const edits = event.edits?.filter(({ path }) => path === typed) ?? [];
    return update.situation.locate(typed).map((place) => describeWrite(update, event, place, edits));
  });
  return judgeChange(update, event, { files, by: event.by?.id }, files, false);
}

/** A call whose effect the guard cannot read. From here on, what changes on disk is the task's work. */
export function onUnreadCall(update: TaskUpdate, event: ToolCall): Judgement {
  const window = update.situation.disk?.openWindow(true);
  return judgeChange(update, event, { window }, [], fearsHeavyWork(update.task));
}

/** The whole result of a task whose files another program keeps. It takes the place of all that the calls told. */
export function onResult(update: TaskUpdate, { files }: ResultEvent): Judgement {
  const { task, situation } = update;
  const result = files.map((facts) => ({
    ...facts,
    own: situation.locate(facts.path).some(({ own }) => own),
    differs: true,
  }));
  task.files = [];
  recordChange(update, {
    files: result.filter(({ path, own }) => own || !isByProduct(situation.policy.grading, path)),
  });
  followFiles(update, task.files);
  const settled = settledRating(situation, task);
  update.beginChanging('write');
  update.raise(settled, 'write');
  delete task.pending;
  return { objection: settled.tier === 'T3' ? requireConfirmation(update) : undefined };
}
