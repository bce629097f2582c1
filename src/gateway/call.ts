import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { NOTHING_SPENT, type Spent } from '../routing/budget.js';
import { blamesRequest, healthAfter, type ProviderFault } from '../routing/faults.js';
import { lastWholeUnit } from '../routing/salvage.js';
import { permitAttempt, releaseClaim } from '../routing/task-failures.js';
import { Fitter } from './amendments/fitter.js';
import { Attempt, type AttemptPlan } from './attempt.js';
import { Bill } from './bill.js';
import { type Client, type Reply, refusalReply, send } from './client.js';
import { type AnswerFault, tighterConstraint } from './judge.js';
import { Lease } from './lease.js';
import type { CallOutcome } from './ledger-entries.js';
import { Picker } from './picker.js';
import type { CallPlan } from './plan-call.js';
import { exhausted, type FailedAttempt, rejected, STOPPING, streamBroke, taskStopped } from './refusals.js';
import { replyHeaders } from './reply-headers.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';
import { looksDead, ping, runInTime } from './waits.js';
import type { Refusal } from './wires/wire.js';

const BUDGET_POLL_MS = 50;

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
  readonly #fitter: Fitter;
  /** Pings of models whose breakers this call opened. They outlast its reply, and are on its bill. */
  readonly #rechecks: { done: Promise<void>; stop: () => void }[] = [];
  /** A doubted answer, in case no other model gives a better one. */
  #spare: { attempt: Attempt; lease: Lease; doubt: string } | undefined;

  constructor(
    private readonly services: Services,
    readonly request: ModelRequest,
    readonly plan: CallPlan,
    private readonly client: Client,
  ) {
    this.bill = new Bill(services.prices);
    this.#fitter = new Fitter(services.lessons, request);
    this.picker = new Picker(services, plan, () => !this.outcome);
  }

  async run(): Promise<void> {
    if (this.client.destroyed) this.#end('cancelled');
    this.client.once('close', () => this.#end('cancelled'));
    const refusal = await this.#heal();
    // A model that was given up for dead may still answer.
    await Promise.all(this.#running);
    if (!this.outcome) await this.#giveUp(refusal);
    for (const { done } of this.#rechecks) await done;
  }

  /** Ends the call at once, with an error that invites a retry. */
  interrupt(): void {
    const { client, last } = this;
    const { wire } = this.request;
    for (const { stop } of this.#rechecks) stop();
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
      if (permit.state !== 'granted' && permit.state !== 'wait')
        return taskStopped(plan.task, permit, services.budgets);
      if (permit.state === 'wait') await sleep(BUDGET_POLL_MS);
      else {
        const { claim, failedOn } = permit;
        const ticket = await this.picker.next(this.failures, failedOn);
        if (!ticket) return tasks.change(plan.task, (task) => releaseClaim(task, claim)).then(() => plan.refusal);
        const lease = new Lease(services, plan, ticket, claim);
        await (this.outcome ? lease.dropped(NOTHING_SPENT) : this.#try(lease));
      }
      if (this.outcome) return undefined;
      permit = await tasks.update(plan.task, (task) => permitAttempt(task, Date.now(), settings.tasks));
    }
  }

  async #try(lease: Lease): Promise<void> {
    const { request, client, services } = this;
    const { model } = lease;
    const flawed = this.failures.findLast(({ kind }) => kind === 'format');
    const plan: AttemptPlan = {
      request,
      model,
      client,
      changes: this.#fitter.changesFor(model),
      instruction: flawed ? tighterConstraint(flawed) : this.plan.instruction,
      headers: replyHeaders(this, model),
      onFirstToken: () => lease.firstToken(),
    };
    const attempt = new Attempt(plan, services.attempts);
    this.#attempts.push(attempt);
    this.last = attempt;
    const running = this.#finish(attempt, lease);
    this.#running.push(running);
    if (request.streamed || !(await looksDead(services, plan, this.bill, running))) return running;
    await this.#fail(
      attempt,
      lease,
      { kind: 'timeout', detail: 'no answer, and none to a ping', confirmed: true },
      NOTHING_SPENT,
    );
  }

  async #finish(attempt: Attempt, lease: Lease): Promise<void> {
    const { request } = this;
    const { settings, judge, load } = this.services;
    const slow = Number(attempt.model.gear === 'slow');
    load.slowCalls += slow;
    await runInTime(attempt, request, settings.timeouts);
    load.slowCalls -= slow;
    const spent = this.bill.add(attempt, request);
    const fault: AnswerFault | undefined = attempt.fault ?? (await judge.verdictOn(attempt, request, this.plan.type));
    if (this.outcome || (fault && lease.hasFailed)) return lease.dropped(spent);
    if (!fault) return this.#succeed(attempt, lease, spent);
    if (fault.usable) this.#spare = { attempt, lease, doubt: fault.kind === 'empty' ? 'empty' : 'low confidence' };
    return this.#fail(attempt, lease, fault, spent);
  }

  async #succeed(attempt: Attempt, lease: Lease, spent: Spent): Promise<void> {
    const answerId = this.request.conversation.isStored && attempt.answer?.id;
    this.#fitter.answeredBy(attempt.model);
    // The next call may reach another replica at once, and must find the model, gear and spend that this one left.
    const isNews = this.failures.length + this.picker.skipped.size > 0 || this.services.settings.tasks.maxUsd;
    const recorded = lease.succeeded(spent, isNews ? 'now' : 'soon');
    if (answerId) await this.services.tasks.rememberAnswer(answerId, this.plan.task);
    if (isNews) await recorded;
    this.#reply('ok', attempt.reply as Reply, attempt);
    await recorded;
  }

  async #fail(attempt: Attempt, lease: Lease, fault: ProviderFault, spent: Spent): Promise<void> {
    const failure = attempt.seen ? { ...fault, model: attempt.model } : this.#fitter.failureOf(attempt, fault);
    this.failures.push(failure);
    const openedBreaker = await lease.failed(failure, attempt.seen, spent);
    if (openedBreaker && !fault.confirmed) this.#recheck(attempt);
    if (attempt.seen && this.#end('incomplete')) {
      this.client.end(this.request.wire.errorEvent(streamBroke(lastWholeUnit(attempt.text), failure)));
    }
  }

  #recheck({ model, plan }: Attempt): void {
    let stop = (): void => {};
    const stopped = new Promise<void>((resolve) => {
      stop = resolve;
    });
    const health = ping(this.services, plan, this.bill, stopped).then((result) => {
      if (result === 'answered') return 'good';
      return result === 'skipped' ? 'unknown' : healthAfter(result);
    });
    this.#rechecks.push({ done: this.services.breakers.recheck(model, this.plan.account, health), stop });
  }

  async #giveUp(stopped: Refusal | undefined): Promise<void> {
    const { wire } = this.request;
    const failure = this.failures.at(-1);
    if (this.#spare?.attempt.reply) {
      this.#spare.attempt.reply.headers['x-tiergate-degraded'] =
        `${this.#spare.doubt}, and no other model could redo it`;
      return this.#succeed(this.#spare.attempt, this.#spare.lease, NOTHING_SPENT);
    }
    if (failure && blamesRequest(failure.kind)) {
      return this.#reply('rejected', this.last?.reply ?? refusalReply(wire, rejected(failure)));
    }
    const refusal = stopped ?? exhausted(this.plan.tier, this.failures, this.picker.skipped);
    const reply = refusalReply(wire, refusal);
    Object.assign(reply.headers, replyHeaders(this));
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
}
