import type { Surroundings } from '../actions/action.js';
import { judgeCall } from '../actions/judge.js';
import { isSourceFile } from '../grading/paths.js';
import type { FileEdit, GuardEvent, Situation, WriteEvent } from '../guard/events.js';
import { nextGateStep, openGates } from '../guard/gates.js';
import { decide, type Ruling } from '../guard/guard.js';
import type { TaskState } from '../guard/task.js';
import type { Policy } from '../policy/policy.js';
import { addUsage, NO_USAGE } from '../routing/usage.js';
import { sum } from '../statistics.js';
import { higherTier } from '../tiers.js';
import type { RecordedCall, RecordedTurn } from '../transcripts/recording.js';
import type { ReplayedTurn, Stop } from './outcome.js';

export interface PlayOptions {
  policy: Policy;
  /** Where a path leads, for a call that ran in `cwd`. */
  locate(cwd: string | undefined, path: string): ReturnType<Situation['locate']>;
  /** The folders of a call that ran in `cwd`. The disk has changed since, so it is not read. */
  surroundings(cwd: string | undefined): Surroundings;
  /** Keep prompts, commands and the guard's reasons in the result. */
  keepText?: boolean;
}

function targetOf(event: GuardEvent): string | undefined {
  if (event.kind === 'write') return event.paths[0];
  if (event.kind === 'command') return /(?:^|\s)([\w./-]+)(?=\s|$)/.exec(event.command)?.[1];
  return event.kind === 'spawn' ? event.members[0]?.role : undefined;
}

function linesOf({ added, removed, oldText, newText }: FileEdit): number {
  return (added ?? newText?.split('\n').length ?? 0) + (removed ?? oldText?.split('\n').length ?? 0);
}

/** Puts one turn to the guard, with a person who allows whatever is asked, and gates that pass. */
class TurnPlayer {
  readonly result: ReplayedTurn;
  /** The subagents at work, each with the index of its last call. */
  private readonly running = new Map<string, number>();
  private events = 0;

  constructor(
    private readonly options: PlayOptions,
    private readonly turn: RecordedTurn,
    private readonly id: number,
    public task: TaskState | undefined,
  ) {
    const { label, interrupted, prompt } = turn;
    const { cacheWriteHourly, ...usage } = turn.modelCalls.map((call) => call.usage).reduce(addUsage, NO_USAGE);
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
    const lastCalls = new Map(calls.map(({ by }, index) => [by, index]));
    calls.forEach((call, index) => {
      // Agents that are started in a row work side by side.
      if (!call.by && call.events[0]?.kind !== 'spawn') this.endMembers(index);
      for (const event of call.events) this.call(event, call, lastCalls);
    });
    this.endMembers(calls.length);
    if (!interrupted) this.finish();
    this.result.editsCode = this.result.files.some((path) => isSourceFile(this.options.policy.grading, path));
  }

  private situation(cwd?: string): Situation {
    const id = `${this.id}.${++this.events}`;
    return {
      policy: this.options.policy,
      policyHash: 'replay',
      now: this.turn.at,
      fresh: { id, request: id },
      canAsk: true,
      watch: false,
      gatesRunBy: 'lead',
      actionsOf: (call) => judgeCall(this.options.policy.grading, call, this.options.surroundings(cwd)),
      locate: (path) => this.options.locate(cwd, path),
      howToRun: (gate) => `Run the ${gate}.`,
    };
  }

  private submit(event: GuardEvent, cwd?: string): Ruling {
    const { result } = this;
    const ruling = decide(this.situation(cwd), this.task, event);
    this.task = ruling.task;
    result.tier = ruling.task?.tier ?? result.tier;
    result.peakTier = higherTier(result.peakTier, result.tier);
    result.startsTask ||= ruling.facts.some(({ kind }) => kind === 'start');
    result.reviewed ||= ruling.facts.some((fact) => fact.kind === 'round' && fact.gate === 'review');
    const objection = ruling.facts.find((fact) => fact.kind === 'objection');
    if (ruling.objection && objection) {
      const answer: Stop['answer'] = event.kind === 'finish' ? 'gates' : ruling.objection.answer;
      const text = `${event.kind === 'command' ? `${event.command}\n` : ''}${ruling.objection.reason}`;
      result.stops.push({
        answer,
        rule: objection.rule,
        target: objection.action ?? targetOf(event),
        ...(this.options.keepText && { text }),
      });
      if (answer === 'ask') result.questions++;
      if (answer === 'deny') result.denials++;
    }
    return ruling;
  }

  private call(given: GuardEvent, { by, cwd, started }: RecordedCall, lastCalls: Map<unknown, number>): void {
    const event = by ? { ...given, by: { id: by } } : given;
    let ruling = this.submit(event, cwd);
    // A call that waits for the gates is made again once they have passed.
    if (ruling.objection?.answer === 'deny' && event.kind === 'command' && this.runGates()) {
      ruling = this.submit(event, cwd);
    }
    if (event.kind === 'write') this.noteFiles(event, cwd);
    const call = 'call' in event ? event.call : undefined;
    if (call === undefined || ruling.objection?.answer === 'deny') return;
    const member = event.kind === 'spawn' ? (started ?? call) : undefined;
    if (member) this.running.set(member, lastCalls.get(member) ?? -1);
    if (member || ruling.objection) this.submit({ kind: 'ran', call, started: member }, cwd);
  }

  private noteFiles({ paths, edits = [] }: WriteEvent, cwd?: string): void {
    const written = paths.flatMap((path) => this.options.locate(cwd, path)).map(({ path }) => path);
    this.result.files.push(...written.filter((path) => !this.result.files.includes(path)));
    if (written.length > 0) this.result.lines += sum(edits.map(linesOf));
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

  /** Returns whether any gate was owed and could still be run. */
  private runGates(): boolean {
    const owed =
      this.task && nextGateStep(this.options, this.task).kind !== 'escalate' ? openGates(this.options, this.task) : [];
    for (const { gate, member } of owed) {
      const call = `${this.id}.${gate}.${this.events}`;
      this.result.gates.push(gate);
      this.submit({ kind: 'spawn', call, members: [{ role: member.name, work: gate }] });
      this.submit({ kind: 'ran', call, started: call });
      this.pass(call);
    }
    return owed.length > 0;
  }

  private finish(): void {
    const event: GuardEvent = { kind: 'finish', lastMessage: this.turn.reply, membersGone: true };
    if (!this.submit(event).objection) return;
    this.runGates();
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
