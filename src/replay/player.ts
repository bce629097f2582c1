import type { JudgedAction, Surroundings } from '../actions/action.js';
import { judgeCall } from '../actions/judge.js';
import { isSourceFile } from '../grading/paths.js';
import { callOf } from '../guard/actions.js';
import type { GuardEvent, Situation } from '../guard/events.js';
import { nextGateStep, openGates } from '../guard/gates.js';
import { decideInPlace, type Ruling } from '../guard/guard.js';
import type { TaskState } from '../guard/task.js';
import type { Policy } from '../policy/policy.js';
import { budgetTokens, countsDollars, type Spent } from '../routing/budget.js';
import { addUsage, NO_USAGE } from '../routing/usage.js';
import { sum } from '../statistics.js';
import { type Gate, higherTier } from '../tiers.js';
import type { RecordedCall, RecordedTurn } from '../transcripts/recording.js';
import { causeOf, shownPath } from './cause.js';
import type { ReplayedTurn } from './outcome.js';
import { stopOf } from './stops.js';

export interface PlayOptions {
  policy: Policy;
  /** Where a path leads, for a call that ran in `cwd`. */
  locate(cwd: string | undefined, path: string): ReturnType<Situation['locate']>;
  /** The folders of a call that ran in `cwd`. The disk has changed since, so it is not read. */
  surroundings(cwd: string | undefined): Surroundings;
  agentPrograms?: Situation['agentPrograms'];
  /** US dollars, for a budget that is given in them. */
  costOf?(turn: RecordedTurn): number;
  /** Keep prompts, commands and the guard's reasons in the result. */
  keepText?: boolean;
}

/** The lines of code that a task has changed in each file, as the guard counts them. */
function codeLinesOf(task: TaskState | undefined): Map<string, number> {
  return new Map(task?.files.map(({ path, inert, lines = 0 }) => [path, inert ? 0 : lines]));
}

/** Puts one turn to the guard, with a person who allows whatever is asked, and gates that pass. */
class TurnPlayer {
  readonly result: ReplayedTurn;
  /** The subagents at work, each with the index of its last call. */
  private readonly running = new Map<string, number>();
  private readonly files = new Set<string>();
  private readonly spent: Spent;
  private events = 0;
  /** The share of the turn's calls that have been made. */
  private progress = 0;

  constructor(
    private readonly options: PlayOptions,
    private readonly turn: RecordedTurn,
    private readonly id: number,
    public task: TaskState | undefined,
  ) {
    const { label, interrupted, prompt } = turn;
    const { cacheWriteHourly, ...usage } = turn.modelCalls.map((call) => call.usage).reduce(addUsage, NO_USAGE);
    const usd = countsDollars(options.policy.levels) ? options.costOf?.(turn) : 0;
    this.spent = { tokens: budgetTokens(usage), usd: usd ?? 0 };
    this.result = {
      number: id,
      startsTask: false,
      tier: 'T0',
      peakTier: 'T0',
      label,
      questions: 0,
      denials: 0,
      gates: [],
      reviewed: false,
      usage,
      calls: turn.calls.length,
      files: [],
      lines: 0,
      editsCode: false,
      interrupted,
      stops: [],
      ...(options.keepText && { prompt }),
    };
  }

  play(): void {
    const { prompt, planning, calls, interrupted } = this.turn;
    this.submit({ kind: 'prompt', text: prompt, from: 'person', planning });
    const linesBefore = codeLinesOf(this.task);
    const lastCalls = new Map(calls.map(({ by }, index) => [by, index]));
    calls.forEach((call, index) => {
      this.progress = (index + 1) / (calls.length + 1);
      // Agents that are started in a row work side by side.
      if (!call.by && call.events[0]?.kind !== 'spawn') this.endMembers(index);
      for (const event of call.events) this.call(event, call, lastCalls);
    });
    this.progress = 1;
    this.endMembers(calls.length);
    this.noteFiles(linesBefore);
    if (!interrupted) this.finish();
  }

  private situation(cwd: string | undefined, actions: JudgedAction[]): Situation {
    const id = `${this.id}.${++this.events}`;
    const { policy, locate, agentPrograms } = this.options;
    return {
      policy,
      policyHash: 'replay',
      now: this.turn.at,
      fresh: { id, request: id },
      canAsk: true,
      watch: false,
      gatesRunBy: 'lead',
      agentPrograms,
      actionsOf: () => actions,
      locate: (path) => locate(cwd, path),
      meter: ({ readings }) => Object.assign(readings, { [`turn ${this.id}`]: this.spentSoFar() }),
      howToRun: (gate) => `Run the ${gate}.`,
    };
  }

  /** A turn is taken to spend evenly over its calls. */
  private spentSoFar(): Spent {
    return { tokens: Math.round(this.spent.tokens * this.progress), usd: this.spent.usd * this.progress };
  }

  private submit(event: GuardEvent, cwd?: string): Ruling {
    const { result, options } = this;
    const call = callOf(event);
    const actions = call ? judgeCall(options.policy.grading, call, options.surroundings(cwd)) : [];
    const situation = this.situation(cwd, actions);
    const ruling = decideInPlace(situation, this.task, event);
    const { task, facts } = ruling;
    this.task = task;
    result.tier = task?.tier ?? result.tier;
    result.peakTier = higherTier(result.peakTier, result.tier);
    result.startsTask ||= facts.some(({ kind }) => kind === 'start');
    result.reviewed ||= facts.some((fact) => fact.kind === 'round' && fact.gate === 'review');
    for (const fact of facts) if (fact.kind === 'finish') result.settled = fact.settled;
    const stop = stopOf({ event, ruling, situation, actions }, options.keepText);
    if (stop) result.stops.push(stop);
    if (stop?.answer === 'ask') result.questions++;
    if (stop?.answer === 'deny') result.denials++;
    if (task?.cause && task.tier > 'T1' && (stop || event.kind === 'finish'))
      result.cause ??= causeOf(task.cause, options.keepText);
    return ruling;
  }

  private call(given: GuardEvent, { by, cwd, started }: RecordedCall, lastCalls: Map<unknown, number>): void {
    const event = by ? { ...given, by: { id: by } } : given;
    let ruling = this.submit(event, cwd);
    const stop = ruling.objection && this.result.stops.at(-1);
    // An action that waits for gates, or for a review of its own, is tried again once they have passed.
    if (stop?.rule === 'gate-owed' && stop.action) {
      if (!this.runOwedGates()) this.runGate('review');
      ruling = this.submit(event, cwd);
    }
    for (const typed of event.kind === 'write' ? event.paths : [])
      for (const { path } of this.options.locate(cwd, typed)) this.files.add(path);
    const call = 'call' in event ? event.call : undefined;
    if (call === undefined || ruling.objection?.answer === 'deny') return;
    const member = event.kind === 'spawn' ? (started ?? call) : undefined;
    if (member) this.running.set(member, lastCalls.get(member) ?? -1);
    if (event.kind === 'resume') this.running.set(event.name, lastCalls.get(event.name) ?? -1);
    if (member || ruling.objection) this.submit({ kind: 'ran', call, started: member }, cwd);
  }

  private noteFiles(linesBefore: Map<string, number>): void {
    const { result, options } = this;
    const linesAfter = codeLinesOf(this.task);
    const linesIn = (path: string): number => Math.max(0, (linesAfter.get(path) ?? 0) - (linesBefore.get(path) ?? 0));
    const files = [...this.files].sort((a, b) => linesIn(b) - linesIn(a));
    result.files = files.map((path) => shownPath(path, options.keepText));
    result.lines = sum(files.map(linesIn));
    result.editsCode = files.some((path) => isSourceFile(options.policy.grading, path));
  }

  private pass(id: string): void {
    this.submit({ kind: 'report', by: { id }, report: { verdict: 'pass', findings: [] } });
  }

  private endMembers(index: number): void {
    for (const [id, lastCall] of this.running) {
      if (lastCall >= index) continue;
      this.running.delete(id);
      this.pass(id);
    }
  }

  private runGate(gate: Gate): void {
    const call = `${this.id}.${gate}.${this.events}`;
    this.result.gates.push(gate);
    this.submit({ kind: 'spawn', call, members: [{ work: gate }] });
    this.submit({ kind: 'ran', call, started: call });
    this.pass(call);
  }

  /** Returns whether any gate was owed. One whose rounds are used up is not run again. */
  private runOwedGates(): boolean {
    const { options, task } = this;
    const owed = task ? openGates(options, task) : [];
    if (task && nextGateStep(options, task).kind !== 'escalate') for (const { gate } of owed) this.runGate(gate);
    return owed.length > 0;
  }

  private finish(): void {
    const event: GuardEvent = { kind: 'finish', lastMessage: this.turn.reply, membersGone: true };
    if (!this.submit(event).objection) return;
    this.runOwedGates();
    this.submit({ ...event, final: true });
  }
}

/** What the guard would have done in the turns of one session. Nothing is run, stored or sent. */
export function replayTurns(options: PlayOptions, turns: readonly RecordedTurn[]): ReplayedTurn[] {
  let task: TaskState | undefined;
  return turns.map((turn, index) => {
    const player = new TurnPlayer(options, turn, index + 1, task);
    player.play();
    task = player.task;
    return player.result;
  });
}
