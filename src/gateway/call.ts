import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { blamesRequest, type Fault } from '../routing/faults.js';
import { lastWholeUnit } from '../routing/salvage.js';
import { permitAttempt, releaseClaim } from '../routing/task.js';
import { Attempt, type AttemptPlan } from './attempt.js';
import { Bill } from './bill.js';
import { type Client, type Headers, type Reply, refusalReply, send } from './client.js';
import type { Model } from './fleet.js';
import { tighterConstraint, type Verdict } from './judge.js';
import type { CallOutcome } from './ledger-entries.js';
import { Picker } from './picker.js';
import type { CallPlan } from './plan-call.js';
import { exhausted, type FailedAttempt, rejected, STOPPING, streamBroke, taskStopped } from './refusals.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';
import { Stake } from './stake.js';
import { looksDead, runInTime } from './waits.js';
import type { Refusal } from './wires/wire.js';

const BUDGET_POLL_MS = 50;

/** Names in the models file may be in any script, and a header may not. The buffer mends a lone surrogate. */
function headerText(text: string): string {
  return /^[ -~]*$/.test(text) ? text : encodeURIComponent(Buffer.from(text).toString());
}

/** One request from a client, tried on one model after another until it has an answer or nothing is left. */
export class Call {
  readonly id = randomUUID();
  readonly failures: FailedAttempt[] = [];
  readonly bill: Bill;
  readonly picker: Picker;
  readonly beganAt = performance.now();
  endedAt: number | undefined;
  outcome: CallOutcome | undefined;
  /** The attempt whose reply the client got, or else the latest. */
  last: Attempt | undefined;
  readonly #attempts: Attempt[] = [];
  readonly #running: Promise<void>[] = [];
  /** A doubted fast answer, in case the slow gear gives none. */
  #spare: { attempt: Attempt; stake: Stake } | undefined;

  constructor(
    private readonly services: Services,
    readonly request: ModelRequest,
    readonly plan: CallPlan,
    private readonly client: Client,
  ) {
    this.bill = new Bill(services.prices);
    this.picker = new Picker(services, plan, () => !this.outcome);
  }

  async run(): Promise<void> {
    if (this.client.destroyed) this.#end('cancelled');
    this.client.once('close', () => this.#end('cancelled'));
    const refusal = await this.#heal();
    // A model that was given up for dead may still answer.
    await Promise.all(this.#running);
    if (!this.outcome) await this.#giveUp(refusal);
  }

  /** Ends the call at once, with an error that invites a retry. */
  interrupt(): void {
    const { client, last } = this;
    const { wire } = this.request;
    if (!this.#end(last?.seen ? 'incomplete' : 'failed')) return;
    if (last?.seen) client.end(wire.errorEvent(streamBroke(lastWholeUnit(last.text))));
    else send(client, refusalReply(wire, STOPPING));
  }

  /** Goes on until the call has ended or cannot. It returns a refusal when something other than the models stops it. */
  async #heal(): Promise<Refusal | undefined> {
    const { services, plan } = this;
    const { tasks, settings } = services;
    let { permit } = plan;
    for (;;) {
      if (permit.state === 'paused' || permit.state === 'spent') return taskStopped(plan.task, permit);
      if (permit.state === 'wait') await sleep(BUDGET_POLL_MS);
      else {
        const { claim, failedOn } = permit;
        const ticket = await this.picker.next(this.failures, failedOn);
        if (!ticket) return tasks.change(plan.task, (task) => releaseClaim(task, claim)).then(() => plan.refusal);
        const stake = new Stake(services, plan, ticket, claim);
        await (this.outcome ? stake.dropped(0) : this.#try(stake));
      }
      if (this.outcome) return undefined;
      permit = await tasks.update(plan.task, (task) => permitAttempt(task, Date.now(), settings.tasks));
    }
  }

  async #try(stake: Stake): Promise<void> {
    const { request, client, services } = this;
    const { model } = stake;
    const flawed = this.failures.findLast(({ kind }) => kind === 'format');
    const plan: AttemptPlan = {
      request,
      model,
      client,
      instruction: flawed && tighterConstraint(flawed),
      headers: this.#headers(model),
      onFirstToken: () => stake.firstToken(),
    };
    const attempt = new Attempt(plan, services.attempts);
    this.#attempts.push(attempt);
    this.last = attempt;
    const running = this.#finish(attempt, stake);
    this.#running.push(running);
    if (request.streamed || !(await looksDead(services, plan, this.bill, running))) return running;
    await this.#fail(attempt, stake, { kind: 'timeout', detail: 'no answer, and none to a ping', confirmed: true }, 0);
  }

  async #finish(attempt: Attempt, stake: Stake): Promise<void> {
    const { request } = this;
    const { settings, judge, load } = this.services;
    const slow = Number(attempt.model.gear === 'slow');
    load.slowCalls += slow;
    await runInTime(attempt, request, settings.timeouts);
    load.slowCalls -= slow;
    const usd = this.bill.add(attempt, request);
    const fault: Verdict | undefined = attempt.fault ?? (await judge.verdictOn(attempt, request, this.plan.type));
    if (this.outcome || (fault && stake.hasFailed)) return stake.dropped(usd);
    if (!fault) return this.#succeed(attempt, stake, usd);
    if (fault.usable) this.#spare = { attempt, stake };
    return this.#fail(attempt, stake, fault, usd);
  }

  async #succeed(attempt: Attempt, stake: Stake, usd: number): Promise<void> {
    const answerId = this.request.conversation.isStored && attempt.answer?.id;
    // The next call may reach another replica at once, and must find the model, gear and spend that this one left.
    const isNews = this.failures.length + this.picker.skipped.size > 0 || this.services.settings.tasks.maxUsd;
    const recorded = stake.succeeded(usd, isNews ? 'now' : 'soon');
    if (answerId) await this.services.tasks.rememberAnswer(answerId, this.plan.task);
    if (isNews) await recorded;
    this.#reply('ok', attempt.reply as Reply, attempt);
    await recorded;
  }

  async #fail(attempt: Attempt, stake: Stake, fault: Fault, usd: number): Promise<void> {
    const failure = { ...fault, model: attempt.model };
    this.failures.push(failure);
    await stake.failed(fault, attempt.seen, usd);
    if (attempt.seen && this.#end('incomplete')) {
      this.client.end(this.request.wire.errorEvent(streamBroke(lastWholeUnit(attempt.text), failure)));
    }
  }

  async #giveUp(stopped: Refusal | undefined): Promise<void> {
    const { wire } = this.request;
    const failure = this.failures.at(-1);
    if (this.#spare?.attempt.reply) {
      this.#spare.attempt.reply.headers['x-tiergate-degraded'] = 'low confidence, and no slow model could redo it';
      return this.#succeed(this.#spare.attempt, this.#spare.stake, 0);
    }
    if (failure && blamesRequest(failure.kind)) {
      return this.#reply('rejected', this.last?.reply ?? refusalReply(wire, rejected(failure)));
    }
    const refusal = stopped ?? exhausted(this.plan.tier, this.failures, this.picker.skipped);
    const reply = refusalReply(wire, refusal);
    Object.assign(reply.headers, this.#headers());
    this.#reply(refusal.code.startsWith('task_') ? 'paused' : refusal.status === 400 ? 'rejected' : 'failed', reply);
  }

  #reply(outcome: CallOutcome, reply: Reply, attempt = this.last): void {
    if (!this.#end(outcome, attempt)) return;
    this.last = attempt;
    if (attempt?.seen) this.client.end(reply.body);
    else send(this.client, reply);
  }

  /** False if the call had already ended. */
  #end(outcome: CallOutcome, spared?: Attempt): boolean {
    if (this.outcome) return false;
    this.outcome = outcome;
    this.endedAt = performance.now();
    for (const attempt of this.#attempts) if (attempt !== spared) attempt.cancel();
    return true;
  }

  #headers(model?: Model): Headers {
    const { tier, gear, reason, task } = this.plan;
    const headers: Headers = {
      'x-tiergate-request': this.id,
      'x-tiergate-task': headerText(task),
      'x-tiergate-tier': tier,
      'x-tiergate-gear': model?.gear ?? gear,
      'x-tiergate-reason': model?.gear === 'slow' && gear === 'fast' ? 'escalated from the fast gear' : reason,
    };
    if (model) headers['x-tiergate-model'] = headerText(model.name);
    if (model?.gear === 'fast' && gear === 'slow') headers['x-tiergate-degraded'] = 'no slow model could answer';
    if (this.failures.length > 0) headers['x-tiergate-faults'] = this.failures.map(({ kind }) => kind).join(', ');
    return headers;
  }
}
