import { isByProduct } from '../actions/places.js';
import { inspectCommand } from '../grading/commands.js';
import { mustConfirmFirst } from '../grading/settle.js';
import { ownSubcommands, raiseRequest, scriptWrites } from './commands.js';
import { fearsHeavyWork, requireConfirmation } from './confirmation.js';
import type { Actor, CommandEvent, FileEdit, Place, ResultEvent, WriteEvent } from './events.js';
import { awaitsRequirements, gateObjection } from './gates.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import { onRaise } from './raising.js';
import { editsUnnamedFiles, isFileTool, isRoutine } from './routine.js';
import type { Change, WorkFile } from './task.js';
import { gateHeldBy, seatWriter } from './team.js';
import type { TaskUpdate } from './update.js';
import {
  changedFiles,
  fixedRating,
  followFiles,
  mostTelling,
  recordChange,
  requestFor,
  settledRating,
  withWrites,
} from './work.js';
import { describeWrite } from './writes.js';

/** A name that the shell will expand, so that only a look at the disk tells which files it means. */
const UNEXPANDED = /[$*?`{]/;

interface Call {
  call: string;
  by?: Actor;
}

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
function judgeChange(
  update: TaskUpdate,
  { call, by }: Call,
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

function filesAt(update: TaskUpdate, event: Call, places: Place[], edits: FileEdit[]): WorkFile[] {
  return places.map((place) => describeWrite(update, event, place, edits));
}

export function onWrite(update: TaskUpdate, event: WriteEvent): Judgement {
  const files = [...new Set(event.paths)].flatMap((typed) => {
    const edits = event.edits?.filter(({ path }) => path === typed) ?? [];
    return filesAt(update, event, update.situation.locate(typed), edits);
  });
  return judgeChange(update, event, { files, by: event.by?.id }, files, false);
}

/** A call whose effect the guard cannot read. From here on, what changes on disk is the task's work. */
export function onUnreadCall(update: TaskUpdate, event: Call): Judgement {
  return judgeChange(update, event, { window: update.situation.disk?.openWindow() }, [], fearsHeavyWork(update.task));
}

export function onCommand(update: TaskUpdate, event: CommandEvent): Judgement {
  const { task, situation } = update;
  const { policy, locate, disk } = situation;
  const { commands, writes, readOnly } = inspectCommand(policy.grading, event.command);
  const subcommands = ownSubcommands(commands);
  if (subcommands.some((name) => name === 'confirm' || name === 'hook')) {
    const advice = 'Ask the user to confirm in a terminal of their own.';
    const reason = `only a person runs "tiergate confirm", and only the host "tiergate hook". ${advice}`;
    return { objection: denial('self-approval', reason) };
  }
  const reason = raiseRequest(commands);
  if (reason) onRaise(update, { reason }, 'command');
  if (readOnly) return {};

  const operandsOf = (name: string): string[] =>
    commands.flatMap(([program, ...rest]) => (program === name ? rest : []));
  const [folders, removed] = [operandsOf('mkdir'), operandsOf('rm')];
  // A folder is no work, nor is a file that is not there before the command or after it.
  const leavesNothing = (typed: string, { file }: Place): boolean =>
    folders.includes(typed) ||
    (removed.includes(typed) && !UNEXPANDED.test(typed) && !!file && disk?.exists(file) === false);
  const places = [...writes, ...scriptWrites(event.command, commands)]
    .flatMap((typed) => locate(typed).filter((place) => place.own || !leavesNothing(typed, place)))
    .filter(({ path, own }) => own || !isByProduct(policy.grading, path));
  // A here-document is about as long as what it writes.
  const added = Math.ceil(event.command.split('\n').length / Math.max(places.length, 1));
  const files = filesAt(update, event, mostTelling(policy.grading, places), [{ path: '', added }]);
  // Where a file tool names its files, they decide whether a person is needed.
  const isKnown = (words: string[]): boolean =>
    isRoutine(policy.grading, words) || (writes.length > 0 && isFileTool(words));
  const isUnread = commands.length === 0 || !commands.every(isKnown);
  if (situation.broken && isUnread) update.raise(fixedRating('the policy is broken'), 'command');
  const window = disk && {
    ...disk.openWindow(),
    script: commands.some(editsUnnamedFiles) || (writes.length === 0 && commands.some(isFileTool)),
  };
  const change = {
    files: files.filter(({ path, own }) => own || !UNEXPANDED.test(path)),
    by: event.by?.id,
    window,
    acts: isUnread,
  };
  return judgeChange(update, event, change, files, isUnread && (!!situation.broken || fearsHeavyWork(task)));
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
  return { objection: settled.tier === 'T3' ? requireConfirmation(update) : undefined };
}
