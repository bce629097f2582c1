import { type Logger, pino } from 'pino';
import { InputError } from '../problems.js';
import { demandReader } from '../routing/demand.js';
import { memoryState } from '../storage/memory-state.js';
import type { SharedState } from '../storage/shared-state.js';
import { MEBIBYTE } from '../storage/text.js';
import { Lessons } from './amendments/lessons.js';
import { Breakers } from './breakers.js';
import { Demands } from './demands.js';
import { Engine } from './engine.js';
import { type Fleet, fleetOf } from './fleet.js';
import { GuardSessions } from './guard-sessions.js';
import { loadHostMarks } from './host-marks.js';
import { Judge } from './judge.js';
import { CallRecorder } from './recorder.js';
import type { Setup } from './setup.js';
import { Tasks } from './tasks.js';
import { Throttle } from './throttle.js';

async function openState({ models: { redis }, env }: Setup, log: Logger): Promise<SharedState> {
  if (!redis) return memoryState();
  const url = redis.url ?? env[redis.urlEnv ?? ''] ?? '';
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new InputError({ cause: `redis.urlEnv names ${redis.urlEnv}, which holds no redis:// or rediss:// URL` });
  }
  const { RedisState } = await import('../storage/redis-state.js');
  const state = new RedisState({ ...redis, url }, (sharing, cause) => {
    if (sharing === 'shared') log.info({ sharing }, 'sharing state through Redis');
    else log.warn({ sharing, cause }, 'Redis does not answer; serving on local state until it does');
  });
  await state.open();
  return state;
}

async function throttlesOf({ providers }: Fleet, state: SharedState): Promise<Map<string, Throttle>> {
  const throttles = new Map<string, Throttle>();
  for (const { name, settings } of providers) {
    const { rateLimit } = settings;
    if (rateLimit) throttles.set(name, new Throttle(await state.bucket(name, rateLimit), rateLimit));
  }
  return throttles;
}

export async function assembleEngine(setup: Setup): Promise<Engine> {
  const { models: file, tierGears } = setup;
  const { routing: settings, gateway, prices } = file;
  const log = pino({ base: undefined, formatters: { level: (level) => ({ level }) } }, setup.log);
  const marks = await loadHostMarks();
  const fleet = await fleetOf(file, setup.env, marks);
  const state = await openState(setup, log);
  for (const { provider, variable } of fleet.leftOut) {
    log.warn({ provider }, `provider ${provider} is left out, because ${variable} is not set`);
  }
  const recorder = new CallRecorder(log, gateway, setup.ledger ? setup.localDir : undefined);
  return new Engine(state, {
    settings,
    tierGears,
    fleet,
    prices,
    recorder,
    attempts: { timeouts: settings.timeouts, maxBytes: gateway.maxBodyMiB * MEBIBYTE, keyHider: fleet.keyHider },
    breakers: new Breakers(state, fleet.models, settings, (model, now) => recorder.recordBreaker(model, now)),
    tasks: new Tasks(state, settings.tasks, setup.budgets),
    throttles: await throttlesOf(fleet, state),
    judge: new Judge(settings.confidence),
    demands: new Demands(demandReader(setup.grading, settings.choice, setup.scorer)),
    marks,
    budgets: setup.budgets,
    guardSessions: new GuardSessions(setup.localDir, (cause) => log.warn({ cause }, "cannot read the guard's session")),
    lessons: new Lessons(),
    load: { slowCalls: 0 },
  });
}
