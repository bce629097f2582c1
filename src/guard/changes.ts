import { afterChange } from '../gates/engine.js';
import { inspectCommand } from '../grading/commands.js';
import { gradeTask } from '../grading/grade.js';
import { isSourceFile } from '../grading/paths.js';
import { higherTier, type Tier } from '../tiers.js';
import { onlyChecks, ownSubcommands, scriptWrites } from './commands.js';
import { requireConfirmation } from './confirmation.js';
import type { CommandEvent, Place, WriteEvent } from './events.js';
import { awaitsRequirements, gateObjection } from './gates.js';
import { denial, type Judgement, type Objection } from './judgement.js';
import { ratingOf } from './prompts.js';
import type { Change, Rating } from './task.js';
import { gateHeldBy } from './team.js';
import type { TaskUpdate } from './update.js';

/** The most that a policy's `manyFiles` may be. */
const MOST_PATHS = 64;
/** What builds and tests leave behind. A command that makes or clears it outdates no review. */
const BY_PRODUCT =
  /(?:^|\/)(?:node_modules|dist|coverage|__pycache__|\.(?:next|cache|pytest_cache))(?:\/|$)|^target(?:\/|$)|\.log$/;
const LIGHT: Rating = { tier: 'T1', why: 'T1: it changes a file', rules: [] };

type Action = WriteEvent | CommandEvent;

/** No policy can make a change to itself, or to its guard, a light one. */
function raiseForGuard(update: TaskUpdate, { kind }: Action, cause: string): void {
  if (!update.task.overruled.includes(cause)) update.raise({ tier: 'T3', why: `T3: ${cause}`, rules: [cause] }, kind);
}

/** What the files say by themselves, less the rules that a person overruled. */
function rate({ situation, task }: TaskUpdate, paths: string[]): Rating {
  const written = paths.length > 0 ? [...new Set([...paths, ...task.paths])] : [];
  const grade = gradeTask(situation.policy.grading, { text: '', paths: written }, { changing: true });
  const hits = grade.hits.filter(({ rule }) => !task.overruled.includes(rule));
  const tier = hits.reduce<Tier>((highest, hit) => higherTier(highest, hit.tier), 'T1');
  return tier > 'T1' ? ratingOf({ ...grade, hits, tier, basis: 'path' }) : LIGHT;
}

/** Source files come first, or a task that began with many docs or tests could never count as a broad change. */
function pathsToKeep({ situation }: TaskUpdate, paths: string[]): string[] {
  if (paths.length <= MOST_PATHS) return paths;
  const sources = paths.filter((path) => isSourceFile(situation.policy.grading, path));
  return [...new Set([...sources, ...paths])].slice(0, MOST_PATHS);
}

export function recordChange(update: TaskUpdate, { paths, by }: Change): void {
  const { task } = update;
  const isFirstAtTier = task.changedAt === undefined || task.changedAt < task.tier;
  // A deployment after the review is no reason for another; an edit is.
  if (paths.length === 0 && !isFirstAtTier) return;
  task.changedAt = higherTier(task.changedAt ?? task.tier, task.tier);
  delete task.outcome;
  delete task.pending;
  if (paths.length === 0) return;
  task.paths = pathsToKeep(update, [...new Set([...task.paths, ...paths])]);
  if (by && !task.authors.includes(by)) task.authors.push(by);
  task.gates = afterChange(task.gates);
  for (const member of task.members) member.outdated = member.busy;
}

function writeObjection(update: TaskUpdate, { by }: Action, places: Place[]): Objection | undefined {
  const { broken } = update.situation;
  if (broken && places.some(({ own }) => !own)) {
    return denial(
      'broken-policy',
      `no file outside the policy may change while it is broken. Mend it first:\n${broken}`,
    );
  }
  const gate = by && places.length > 0 && gateHeldBy(update, by);
  if (!gate) return undefined;
  const advice = 'Report the finding, and keep scratch files in the temporary folder.';
  return denial('read-only-member', `you hold the ${gate} gate, so you change no project file. ${advice}`);
}

function onAction(update: TaskUpdate, action: Action, places: Place[], isCheck: boolean): Judgement {
  const paths = places.map(({ path }) => path);
  const forbidden = writeObjection(update, action, places);
  if (forbidden) return { objection: forbidden, effect: () => recordChange(update, { paths, by: action.by?.id }) };
  const rating = rate(update, paths);
  const ownFile = places.find(({ own }) => own);
  if (update.situation.broken && !isCheck) raiseForGuard(update, action, 'the policy is broken');
  if (ownFile) raiseForGuard(update, action, `${JSON.stringify(ownFile.path)} is part of the policy or its guard`);
  // Running a script to answer a question leaves it a question.
  const surelyChanges = paths.length > 0 || rating.tier > 'T1';
  if (surelyChanges || (update.task.goAhead && !isCheck)) update.raise(rating, action.kind);
  const change = surelyChanges || !isCheck ? { paths, by: action.by?.id } : undefined;
  if (surelyChanges && awaitsRequirements(update, action.by)) {
    update.decision.awaitsRequirements = true;
    return {};
  }
  // The gates are checked first, because a call that a person allows runs at once.
  const byGates = surelyChanges ? gateObjection(update, action.by) : undefined;
  return {
    objection: byGates ?? requireConfirmation(update, { call: action.call, change }),
    effect: change && (() => recordChange(update, change)),
  };
}

export function onWrite(update: TaskUpdate, event: WriteEvent): Judgement {
  const places = event.paths.flatMap(update.situation.locate);
  return places.length > 0 ? onAction(update, event, places, false) : {};
}

export function onCommand(update: TaskUpdate, event: CommandEvent): Judgement {
  const { policy, locate } = update.situation;
  const { commands, writes, readOnly } = inspectCommand(policy.grading, event.command);
  const subcommands = ownSubcommands(commands);
  if (subcommands.some((name) => name === 'confirm' || name === 'hook')) {
    const advice = 'Ask the user to confirm in a terminal of their own.';
    const reason = `only a person runs "tiergate confirm", and only the host "tiergate hook". ${advice}`;
    return { objection: denial('self-approval', reason) };
  }
  if (readOnly) return {};
  const places = [...writes, ...scriptWrites(event.command, commands)]
    .flatMap(locate)
    .filter(({ path, own }) => own || !BY_PRODUCT.test(path));
  return onAction(update, event, places, commands.length > 0 && onlyChecks(policy.grading, commands));
}
