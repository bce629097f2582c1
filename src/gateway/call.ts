import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { blamesRequest, type Fault } from '../routing/faults.js';
import { lastWholeUnit } from '../routing/salvage.js';
import { type Permit, permitAttempt, recordFailure, recordSuccess, releaseClaim, resume } from '../routing/task.js';
import { Attempt, type AttemptPlan } from './attempt.js';
import { Bill } from './bill.js';
import { type Client, type Headers, type Reply, refusalReply, send } from './client.js';
import type { Model } from './fleet.js';
import { tighterConstraint, type Verdict } from './judge.js';
import type { CallOutcome } from './ledger-entries.js';
import { Picker, type Ticket } from './picker.js';
import type { CallPlan } from './plan-call.js';
import { exhausted, type FailedAttempt, rejected, streamBroke, taskStopped } from './refusals.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';
import { looksDead, runInTime } from './waits.js';
import type { Refusal } from './wires/wire.js';

const BUDGET_POLL_MS = 50;

/** What one attempt holds until it ends: a place in the task's budget, and perhaps a breaker's one probe. */
interface Hold extends Ticket {
  claim?: number;
}

/** Names in the models file may be in any script, and a header may not. */
function headerText(text: string): string {
  return /^[ -~]*$/.test(text) ? text : encodeURIComponent(text);
}

/** One request from a client, tried on one model after another until it has an answer or nothing is left. */
export class Call {
  readonly id = randomUUID();
  readonly failures: FailedAttempt[] = [];
  readonly bill: Bill;
  readonly picker: Picker;
  outcome: CallOutcome | undefined;
  /** The attempt whose reply the client got, or else the latest. */
  last: Attempt | undefined;
  readonly #attempts: Attempt[] = [];
  readonly #running: Promise<void>[] = [];
  /** A doubted fast answer, in case the slow gear gives none. */
  #spare: Attempt | undefined;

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

  /** Returns when the call has ended or cannot go on; in the second case, with a refusal if the models are not the cause. */
  async #heal(): Promise<Refusal | undefined> {
    const { tasks, settings, breakers } = this.services;
    const { task } = this.plan;
    const askPermit = (): Promise<Permit> =>
      tasks.update(task, (now) => permitAttempt(now, Date.now(), settings.tasks));
    for (let { permit } = this.plan; ; permit = await askPermit()) {
      if (permit.state === 'paused' || permit.state === 'spent') return taskStopped(task, permit);
      if (permit.state === 'wait') await sleep(BUDGET_POLL_MS);
      else {
        const ticket = await this.picker.next(this.failures);
        if (ticket && !this.outcome) await this.#try({ ...ticket, claim: permit.claim });
        else {
          if (ticket) await breakers.record(ticket.model, 'unknown', ticket.probe);
          await tasks.change(task, (state) => releaseClaim(state, permit.claim));
          return this.plan.refusal;
        }
      }
      if (this.outcome) return undefined;
    }
  }

  async #try(hold: Hold): Promise<void> {
    const { request, client, services } = this;
    const { model } = hold;
    const flawed = this.failures.findLast(({ kind }) => kind === 'format');
    const plan: AttemptPlan = {
      request,
      model,
      client,
      instruction: flawed && tighterConstraint(flawed),
      headers: this.#headers(model),
      // A probe has done its job at the first token, however long the stream then runs.
      onFirstToken: hold.probe ? () => void this.#settleProbe(hold) : undefined,
    };
    const attempt = new Attempt(plan, services.attempts);
    this.#attempts.push(attempt);
    this.last = attempt;
    const state = { givenUp: false };
    const running = this.#finish(attempt, hold, state);
    this.#running.push(running);
    if (request.streamed || !(await looksDead(services, plan, this.bill, running))) return running;
    state.givenUp = true;
    await this.#recordFailure(attempt, { kind: 'timeout', detail: 'no answer, and none to a ping' }, hold, 0);
  }

  #settleProbe(hold: Hold): Promise<void> {
    const { probe } = hold;
    hold.probe = false;
    return this.services.breakers.record(hold.model, 'good', probe);
  }

  async #finish(attempt: Attempt, hold: Hold, state: { givenUp: boolean }): Promise<void> {
    const { request, plan } = this;
    const { settings, judge, load, tasks, breakers } = this.services;
    const slow = Number(attempt.model.gear === 'slow');
    load.slowCalls += slow;
    await runInTime(attempt, request, settings.timeouts);
    load.slowCalls -= slow;
    const usd = this.bill.add(attempt, request);
    const fault: Verdict | undefined = attempt.fault ?? (await judge.verdictOn(attempt, request, plan.type));
    if (this.outcome || (fault && state.givenUp)) {
      const released = tasks.change(plan.task, (task) => releaseClaim(task, hold.claim), usd);
      await Promise.all([released, breakers.record(hold.model, 'unknown', hold.probe)]);
    } else if (fault) {
      if (fault.usable) this.#spare = attempt;
      await this.#recordFailure(attempt, fault, hold, usd);
    } else {
      await Promise.all([breakers.record(hold.model, 'good', hold.probe), this.#succeed(attempt, usd)]);
    }
  }

  async #succeed(attempt: Attempt, usd: number): Promise<void> {
    const { tasks } = this.services;
    const { task, side } = this.plan;
    const answerId = this.request.conversation.isStored && attempt.answer?.id;
    const recorded = tasks.change(task, (state) => (side ? resume(state) : recordSuccess(state, attempt.model)), usd);
    // The next call may reach another replica at once, and must find the model and the gear that this one ended on.
    if (answerId) await tasks.rememberAnswer(answerId, task);
    if (this.failures.length + this.picker.skipped.size > 0) await recorded;
    this.#reply('ok', attempt.reply as Reply, attempt);
    await recorded;
  }

  async #recordFailure(attempt: Attempt, fault: Fault, hold: Hold, usd: number): Promise<void> {
    const { tasks, breakers, settings } = this.services;
    const { model, seen } = attempt;
    const { claim, probe } = hold;
    const failure = { ...fault, model };
    const poorAnswer = seen || fault.kind === 'format' || fault.kind === 'content';
    const poorFastAnswer = poorAnswer && model.gear === 'fast' && !this.plan.side;
    Object.assign(hold, { claim: undefined, probe: false });
    this.failures.push(failure);
    await Promise.all([
      breakers.recordFault(model, fault, probe),
      tasks.change(
        this.plan.task,
        (state) => {
          const task = releaseClaim(state, claim);
          return blamesRequest(fault.kind) ? task : recordFailure(task, poorFastAnswer, Date.now(), settings.tasks);
        },
        usd,
      ),
    ]);
    if (seen && this.#end('incomplete')) {
      this.client.end(this.request.wire.errorEvent(streamBroke(failure, lastWholeUnit(attempt.text))));
    }
  }

  async #giveUp(stopped: Refusal | undefined): Promise<void> {
    const { wire } = this.request;
    const failure = this.failures.at(-1);
    if (this.#spare?.reply) {
      this.#spare.reply.headers['x-tiergate-degraded'] = 'low confidence, and no slow model could redo it';
      return this.#succeed(this.#spare, 0);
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
