import { inspectCommand } from '../grading/commands.js';
import { gradeTask } from '../grading/grade.js';
import { isSourceFile } from '../grading/paths.js';
import { higherTier, type Tier } from '../tiers.js';
import { onlyChecks, ownSubcommands, scriptWrites } from './commands.js';
import { holdsForPerson } from './confirmation.js';
import type { CommandEvent, Place, WriteEvent } from './events.js';
import { holdsForGates } from './gates.js';
import { ratingOf } from './prompts.js';
import type { Step } from './step.js';
import type { Change, Rating } from './task.js';
import { gateHeldBy } from './team.js';

/** The most that a policy's `manyFiles` may be. */
const MOST_PATHS = 64;
const RESHAPES_GUARD = ['install', 'uninstall', 'init', 'baseline'];
/** What builds and tests leave behind. A command that makes or clears it outdates no review. */
const BY_PRODUCT =
  /(?:^|\/)(?:node_modules|dist|coverage|__pycache__|\.(?:next|cache|pytest_cache))(?:\/|$)|^target(?:\/|$)|\.log$/;
const LIGHT: Rating = { tier: 'T1', why: 'T1: it changes a file', rules: [] };

type Action = WriteEvent | CommandEvent;

/** No policy can make a change to itself, or to its guard, a light one. */
function raiseForGuard(step: Step, { kind }: Action, cause: string): void {
  if (!step.task.overruled.includes(cause)) step.raise({ tier: 'T3', why: `T3: ${cause}`, rules: [cause] }, kind);
}

/** What the files and the command say by themselves, less the rules that a person overruled. */
function rate({ situation, task }: Step, action: Action, paths: string[]): Rating {
  const written = paths.length > 0 ? [...new Set([...paths, ...task.paths])] : [];
  const commands = action.kind === 'command' ? [action.command] : [];
  const grade = gradeTask(situation.policy.grading, { text: '', paths: written, commands }, { changing: true });
  const hits = grade.hits.filter(({ rule }) => !task.overruled.includes(rule));
  const tier = hits.reduce<Tier>((highest, hit) => higherTier(highest, hit.tier), 'T1');
  return tier > 'T1' ? ratingOf({ ...grade, hits, tier, basis: action.kind === 'write' ? 'path' : 'command' }) : LIGHT;
}

/** Source files come first, or a task that began with many docs or tests could never count as a broad change. */
function pathsToKeep({ situation }: Step, paths: string[]): string[] {
  if (paths.length <= MOST_PATHS) return paths;
  const sources = paths.filter((path) => isSourceFile(situation.policy.grading, path));
  return [...new Set([...sources, ...paths])].slice(0, MOST_PATHS);
}

export function recordChange(step: Step, { paths, by }: Change): void {
  const { task } = step;
  const isFirstAtTier = task.changedAt === undefined || task.changedAt < task.tier;
  // A deployment after the review is no reason for another; an edit is.
  if (paths.length === 0 && !isFirstAtTier) return;
  task.changedAt = higherTier(task.changedAt ?? task.tier, task.tier);
  delete task.outcome;
  delete task.pending;
  if (paths.length === 0) return;
  task.paths = pathsToKeep(step, [...new Set([...task.paths, ...paths])]);
  if (by && !task.authors.includes(by)) task.authors.push(by);
  task.gates.verification.passed = task.gates.review.passed = false;
  for (const member of task.members) member.outdated = member.busy;
}

function mayNotWrite(step: Step, { by }: Action, places: Place[]): boolean {
  const { broken } = step.situation;
  if (broken && places.some(({ own }) => !own)) {
    return step.deny(
      'broken-policy',
      `no file outside the policy may change while it is broken. Mend it first:\n${broken}`,
    );
  }
  const gate = by && places.length > 0 && gateHeldBy(step, by);
  if (!gate) return false;
  const advice = 'Report the finding, and keep scratch files in the temporary folder.';
  return step.deny('read-only-member', `you hold the ${gate} gate, so you change no project file. ${advice}`);
}

function onAction(step: Step, action: Action, places: Place[], isCheck: boolean): void {
  if (mayNotWrite(step, action, places)) return;
  const paths = places.map(({ path }) => path);
  const rating = rate(step, action, paths);
  const ownFile = places.find(({ own }) => own);
  if (step.situation.broken && !isCheck) raiseForGuard(step, action, 'the policy is broken');
  if (ownFile) raiseForGuard(step, action, `${JSON.stringify(ownFile.path)} is part of the policy or its guard`);
  // Running a script to answer a question leaves it a question.
  const surelyChanges = paths.length > 0 || rating.tier > 'T1';
  if (surelyChanges || (step.task.goAhead && !isCheck)) step.raise(rating, action.kind);
  const change = surelyChanges || !isCheck ? { paths, by: action.by?.id } : undefined;
  // The gates come first, as a call that a person allows is run.
  if (surelyChanges && holdsForGates(step, action.by)) return;
  if (!holdsForPerson(step, { call: action.call, change }) && change) recordChange(step, change);
}

export function onWrite(step: Step, event: WriteEvent): void {
  const places = event.paths.flatMap(step.situation.locate);
  if (places.length > 0) onAction(step, event, places, false);
}

export function onCommand(step: Step, event: CommandEvent): void {
  const { policy, locate } = step.situation;
  const { commands, writes, readOnly } = inspectCommand(policy.grading, event.command);
  const subcommands = ownSubcommands(commands);
  if (subcommands.some((name) => name === 'confirm' || name === 'hook')) {
    const advice = 'Ask the user to confirm in a terminal of their own.';
    if (
      step.deny('self-approval', `only a person runs "tiergate confirm", and only the host "tiergate hook". ${advice}`)
    )
      return;
  }
  const reshaping = subcommands.find((name) => RESHAPES_GUARD.includes(name));
  if (reshaping) raiseForGuard(step, event, `"tiergate ${reshaping}" changes the policy or its guard`);
  else if (readOnly) return;
  const places = [...writes, ...scriptWrites(event.command, commands)]
    .flatMap(locate)
    .filter(({ path, own }) => own || !BY_PRODUCT.test(path));
  onAction(step, event, places, commands.length > 0 && onlyChecks(policy.grading, commands));
}
