import type { Budget } from '../routing/budget.js';
import type { ModelsFile } from '../routing/models.schema.js';
import type { RoutingRules } from '../routing/task.js';
import type { Tier } from '../tiers.js';
import type { Lessons } from './amendments/lessons.js';
import type { AttemptSettings } from './attempt.js';
import type { Breakers } from './breakers.js';
import type { Demands } from './demands.js';
import type { Fleet } from './fleet.js';
import type { GuardSessions } from './guard-sessions.js';
import type { HostMarks } from './host-marks.js';
import type { Judge } from './judge.js';
import type { CallRecorder } from './recorder.js';
import type { Tasks } from './tasks.js';
import type { Throttle } from './throttle.js';

/** What the calls of one router have in common. */
export interface Services extends RoutingRules {
  fleet: Fleet;
  prices: ModelsFile['prices'];
  attempts: AttemptSettings;
  breakers: Breakers;
  tasks: Tasks;
  /** By provider, for those that have a rate limit. */
  throttles: ReadonlyMap<string, Throttle>;
  judge: Judge;
  recorder: CallRecorder;
  demands: Demands;
  marks: HostMarks;
  guardSessions: GuardSessions;
  budgets: Record<Tier, Budget>;
  lessons: Lessons;
  load: { slowCalls: number };
}
