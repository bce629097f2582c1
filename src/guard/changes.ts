import { inspectCommand } from '../grading/commands.js';
import { gradeTask } from '../grading/grade.js';
import { higherTier, lowerTier, type Tier } from '../tiers.js';
import { holdsForPerson } from './confirmation.js';
import type { CommandEvent, Place, WriteEvent } from './events.js';
import { ratingOf } from './prompts.js';
import type { Step } from './step.js';
import type { Change, Rating } from './task.js';
import { gateHeldBy } from './team.js';

/** Far more than it takes to count as a broad change. */
const MOST_PATHS = 64;
const OWN_PROGRAM = /(?:^|[\\/])tiergate(?:@[^\\/]*|\.cmd|[\\/]dist[\\/]cli\.js)?$/;

function ownRating(what: string): Rating {
  return { tier: 'T3', why: `T3, as ${what}`, rules: [what] };
}

/** What the files and the command say by themselves, less the rules that a person overruled. */
function rate({ situation, task }: Step, paths: string[], commands: string[]): Rating {
  const grade = gradeTask(situation.policy.grading, { text: '', paths, commands }, { changing: true });
  const hits = grade.hits.filter(({ rule }) => !task.overruled.includes(rule));
  const highest = hits.reduce<Tier>((tier, hit) => higherTier(tier, hit.tier), 'T1');
  return ratingOf({ ...grade, hits, tier: lowerTier(highest, grade.tier) });
}

export function recordChange({ task }: Step, { paths, by }: Change): void {
  const isFirstAtTier = task.changedAt === undefined || task.changedAt < task.tier;
  // A commit or a deployment after the review is no reason for another; an edit is.
  if (paths.length === 0 && !isFirstAtTier) return;
  task.changedAt = higherTier(task.changedAt ?? task.tier, task.tier);
  delete task.outcome;
  if (paths.length === 0) return;
  task.paths = [...new Set([...task.paths, ...paths])].slice(0, MOST_PATHS);
  if (by && !task.authors.includes(by)) task.authors.push(by);
  for (const progress of Object.values(task.gates)) progress.passed = false;
  for (const member of task.members) member.outdated = member.busy;
}

function mayNotWrite(step: Step, { by }: WriteEvent | CommandEvent, places: Place[]): boolean {
  const { broken } = step.situation;
  if (broken && places.some(({ own }) => !own)) {
    return step.deny(
      'broken-policy',
      `no file outside the policy may change while it is broken. Mend it first:\n${broken}`,
    );
  }
  const gate = by && places.length > 0 && gateHeldBy(step, by);
  if (!gate) return false;
  return step.deny(
    'read-only-member',
    `you hold the ${gate} gate, so you change no project file. Report the finding, and keep scratch files in the temporary folder.`,
  );
}

function onChange(step: Step, event: WriteEvent | CommandEvent, places: Place[], own: Rating | undefined): void {
  if (mayNotWrite(step, event, places)) return;
  const { task, situation } = step;
  const paths = places.map(({ path }) => path);
  const written = paths.length > 0 ? [...new Set([...task.paths, ...paths])] : [];
  const rating = rate(step, written, event.kind === 'command' ? [event.command] : []);
  const ownFile = places.find((place) => place.own);
  const guarded = own ?? (ownFile && ownRating(`${ownFile.path} is part of the policy or its guard`));
  if (situation.broken) step.raise(ownRating('the policy is broken'), event.kind);
  if (guarded && !task.overruled.includes(guarded.rules.join())) step.raise(guarded, event.kind);
  // Running the tests to answer a question leaves it a question.
  if (paths.length > 0 || rating.tier > 'T1') {
    const asChange = task.ifChanged;
    if (asChange && asChange.tier > rating.tier) step.raise(asChange, event.kind);
    step.raise(rating, event.kind);
  }
  const change = { paths, by: event.by?.id };
  if (!holdsForPerson(step, { call: event.call, change })) recordChange(step, change);
}

export function onWrite(step: Step, event: WriteEvent): void {
  const places = event.paths.flatMap(step.situation.locate);
  if (places.length > 0) onChange(step, event, places, undefined);
}

/** The subcommands of this program that a command line runs, however it is launched. */
function ownSubcommands(commands: string[][]): string[] {
  return commands.flatMap((words) => {
    const at = words.findIndex((word) => OWN_PROGRAM.test(word));
    const onlyMentions = /^(?:echo|printf|grep|rg|git|gh)$/.test(words[0] ?? '');
    if (at < 0 || onlyMentions || words.includes('--help') || words.includes('--list')) return [];
    return words.slice(at + 1).find((word) => !word.startsWith('-')) ?? [];
  });
}

export function onCommand(step: Step, event: CommandEvent): void {
  const { policy, locate } = step.situation;
  const { commands, writes, readOnly } = inspectCommand(policy.grading, event.command);
  const subcommands = ownSubcommands(commands);
  if (subcommands.some((name) => name === 'confirm' || name === 'hook')) {
    const reason =
      'only a person may run "tiergate confirm", and only the host "tiergate hook". Ask the user to confirm in a terminal of their own.';
    if (step.deny('self-approval', reason)) return;
  }
  const resets = subcommands.find((name) => ['install', 'uninstall', 'init', 'baseline'].includes(name));
  if (readOnly && !resets) return;
  onChange(
    step,
    event,
    writes.flatMap(locate),
    resets ? ownRating(`"tiergate ${resets}" changes the policy or its guard`) : undefined,
  );
}
