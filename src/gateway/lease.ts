import { NOTHING_SPENT, type Spent } from '../routing/budget.js';
import { blamesRequest, isTransient, type ProviderFault } from '../routing/faults.js';
import type { RoutedTask } from '../routing/task.js';
import { recordFailure, recordFirstToken, recordSuccess, releaseClaim, resume } from '../routing/task-failures.js';
import type { Urgency } from '../storage/shared-state.js';
import type { Cohort } from './breakers.js';
import type { Model } from './fleet.js';
import type { Ticket } from './picker.js';
import type { CallPlan } from './plan-call.js';
import type { Services } from './services.js';

/**
 * What one attempt holds until it ends: a place in its task's budget, and perhaps its breaker's one probe. Each way of
 * ending gives them back, and tells the breaker and the task what happened and what it cost.
 */
export class Lease {
  #probe: boolean;
  #claim: number | undefined;
  readonly #unclaimed: boolean;
  /** Set at a stream's first token. */
  #cohort: Cohort | undefined;
  hasFailed = false;
  readonly model: Model;

  constructor(
    private readonly services: Services,
    private readonly plan: CallPlan,
    { model, probe }: Ticket,
    claim: number | undefined,
  ) {
    this.model = model;
    this.#probe = probe;
    this.#claim = claim;
    this.#unclaimed = claim === undefined;
  }

  firstToken(): void {
    this.#cohort = this.services.breakers.recordFirstToken(this.model, this.#takeProbe());
    if (this.#claim !== undefined) void this.#settle(recordFirstToken, NOTHING_SPENT);
  }

  async succeeded(spent: Spent, urgency: Urgency): Promise<void> {
    const { model, plan } = this;
    await Promise.all([
      this.#cohort ?? this.services.breakers.record(model, 'good', this.#takeProbe()),
      this.#settle((task) => (plan.side ? resume(task) : recordSuccess(task, model)), spent, urgency),
    ]);
  }

  /** Returns whether the fault opened the model's breaker. */
  async failed(fault: ProviderFault, seen: boolean, spent: Spent): Promise<boolean> {
    const { breakers, settings } = this.services;
    const { model, plan } = this;
    this.hasFailed = true;
    const poorAnswer = seen || fault.kind === 'format' || fault.kind === 'content';
    const failure = {
      unclaimed: this.#unclaimed,
      unreachable: isTransient(fault.kind) ? model.id : undefined,
      late: this.#cohort !== undefined,
      poorFastAnswer: poorAnswer && model.gear === 'fast' && !plan.side,
    };
    const charge = (task: RoutedTask): RoutedTask =>
      blamesRequest(fault.kind) ? task : recordFailure(task, failure, Date.now(), settings.tasks);
    const [opened] = await Promise.all([
      breakers.recordFault(model, plan.account, fault, this.#takeProbe(), this.#cohort),
      this.#settle(charge, spent),
    ]);
    return opened;
  }

  /** The attempt says nothing of the model: its call was cancelled, or answered by another. */
  async dropped(spent: Spent): Promise<void> {
    await Promise.all([
      this.services.breakers.record(this.model, 'unknown', this.#takeProbe()),
      this.#settle((task) => task, spent),
    ]);
  }

  #takeProbe(): boolean {
    const probe = this.#probe;
    this.#probe = false;
    return probe;
  }

  #settle(change: (task: RoutedTask) => RoutedTask, spent: Spent, urgency?: Urgency): Promise<void> {
    const claim = this.#claim;
    this.#claim = undefined;
    return this.services.tasks.change(this.plan.task, (task) => change(releaseClaim(task, claim)), spent, urgency);
  }
}
