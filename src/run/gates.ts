import { afterChange, afterFailedRepair, afterRound, type GateRules, nextStep, noProgress } from '../gates/engine.js';
import { parseDiff } from '../grading/diff.js';
import { examineFile } from '../grading/file-facts.js';
import type { Gate, Tier } from '../tiers.js';
import { attempt } from './attempt.js';
import { authorPrompt, type Brief, briefFor } from './brief.js';
import { type RoundResult, runRound } from './gate-round.js';
import type { SeededJob } from './job.js';

export interface GateRecord {
  gate: Gate;
  round: number;
  passed: boolean;
}

/** Why a task may go no further. */
export interface GateStop {
  status: 'rejected' | 'refused';
  reason?: string;
  /** The open findings. */
  detail?: string;
}

/** Takes one task of `run` through its gates, doing what the gate engine says comes next. */
export class GateRunner {
  readonly log: GateRecord[] = [];
  brief: Brief;
  /** The result so far. It has passed the check, or is the user's own files. */
  tree: string;
  private progress = noProgress();
  /** By step, as a strategy may give one gate several. */
  private readonly earlier = new Map<string, RoundResult>();
  private lastAnswer = '';
  private results = 0;
  private failedRepair?: { count: number; tree: string; output: string };

  constructor(
    private readonly job: SeededJob,
    tier: Tier,
  ) {
    this.brief = briefFor(job, tier);
    this.tree = job.seed;
  }

  /** Runs the requirements gate alone, before any work. */
  freezeRequirements(): Promise<GateStop | undefined> {
    const { cell } = this.brief;
    return this.follow(() => ({ ...cell, gates: cell.gates.filter((gate) => gate === 'requirements') }));
  }

  /** Runs every gate that a result owes. */
  async pass(tree: string): Promise<GateStop | undefined> {
    return (await this.accept(tree)) ?? this.follow(() => this.brief.cell);
  }

  private async follow(rules: () => GateRules): Promise<GateStop | undefined> {
    for (;;) {
      const next = nextStep(rules(), this.progress);
      if (next.kind === 'done') return undefined;
      if (next.kind === 'escalate') return { status: 'rejected', reason: next.cause, detail: this.lastAnswer };
      const stop = await (next.kind === 'run' ? this.runGate(next.gate) : this.repair(next.gate));
      if (stop) return stop;
    }
  }

  /** What a result changes may move the tier, and with it call for a person. */
  private async accept(tree: string): Promise<GateStop | undefined> {
    this.tree = tree;
    this.results++;
    this.progress = afterChange(this.progress);
    return this.settle();
  }

  private async settle(): Promise<GateStop | undefined> {
    const { job } = this;
    const diff = job.run.trees.diffBetween(job.seed, this.tree);
    const files = parseDiff(diff).map((file) => examineFile(job.run.policy.grading, file));
    const { tier, refusal } = await job.guard.settle(files);
    if (tier !== this.brief.tier) job.note(`by what it changes, it is ${tier}`);
    this.brief = { ...briefFor(job, tier), requirements: this.brief.requirements };
    return refusal ? { status: 'refused', reason: refusal } : undefined;
  }

  private async runGate(gate: Gate): Promise<GateStop | undefined> {
    const round = this.progress[gate].ended + 1;
    // Requirements are drawn from the task and the user's files alone.
    const tree = gate === 'requirements' ? this.job.seed : this.tree;
    let result: RoundResult = { findings: [], text: '', tree };
    for (const step of this.brief.cell.tasks.filter(({ kind }) => kind === gate)) {
      result = await runRound(this.job, this.brief, { step, round, tree, earlier: this.earlier.get(step.id) });
      this.log.push({ gate, round, passed: result.verdict === 'pass' });
      if (result.verdict) this.earlier.set(step.id, result);
      if (result.verdict !== 'pass') break;
    }
    this.lastAnswer = result.text;
    this.progress = afterRound(this.brief.cell, this.progress, gate, result);
    if (gate === 'requirements') this.brief = { ...this.brief, requirements: result.text };
    return result.raises && this.brief.tier < 'T3' ? this.settle() : undefined;
  }

  private async repair(gate: Gate): Promise<GateStop | undefined> {
    const { job, brief, failedRepair: failed } = this;
    const count = (failed?.count ?? 0) + 1;
    const findings = `Your change is in the working folder. Repair these findings:\n${this.lastAnswer}`;
    const { tree, fault } = await attempt(job, {
      key: `repair:${this.results}:${count}`,
      step: 'repair',
      role: brief.role,
      prompt: authorPrompt(job, brief, findings, failed && `Your last repair failed:\n${failed.output}`),
      gear: brief.gear,
      from: failed?.tree ?? this.tree,
    });
    this.failedRepair = fault && { count, tree, output: fault.output };
    if (!fault) return this.accept(tree);
    this.progress = afterFailedRepair(this.progress, gate);
    return undefined;
  }
}
