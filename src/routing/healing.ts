import type { Gear, Tier } from '../tiers.js';
import { isProviderWide, isTransient, type ProviderFault } from './faults.js';
import type { RoutingSettings } from './models.schema.js';

type Settings = RoutingSettings['retries'];

/** A model that broke the format again after a tighter constraint will not do better a third time. */
const FORMAT_FAULTS_IN_A_GEAR = 2;
const JITTER = 0.25;

export interface Candidate {
  id: string;
  provider: string;
  gear: Gear;
  window?: number;
}

export interface Route<Model extends Candidate> {
  tier: Tier;
  gear: Gear;
  /** The models that can take the request, in order of preference. */
  models: readonly Model[];
}

export interface AttemptFailure extends Pick<ProviderFault, 'kind' | 'confirmed'> {
  model: Candidate;
}

function gearsOf({ tier, gear, models }: Route<Candidate>, settings: Settings): Gear[] {
  if (tier === 'T3') return ['slow'];
  if (gear === 'slow') return ['slow', 'fast'];
  const mustRise = !models.some((model) => model.gear === 'fast');
  return settings.escalations > 0 || mustRise ? ['fast', 'slow'] : ['fast'];
}

/** Of two models with no known window, only a slow one is taken to be larger than a fast one. */
function isLarger(model: Candidate, than: Candidate): boolean {
  if (model.window !== undefined && than.window !== undefined) return model.window > than.window;
  return model.gear === 'slow' && than.gear === 'fast';
}

function rulesOut({ model: failed, kind }: AttemptFailure, model: Candidate): boolean {
  if (isProviderWide(kind)) return model.provider === failed.provider;
  if (kind === 'overflow') return !isLarger(model, failed);
  if (kind === 'content') return model.gear === 'fast' || failed.gear === 'slow';
  if (kind === 'format') return model.gear === 'fast' && failed.gear === 'slow';
  if (kind === 'unsupported' || kind === 'no-access' || kind === 'empty') return model.id === failed.id;
  return kind === 'rejected';
}

function withinGear<Model extends Candidate>(
  models: readonly Model[],
  gear: Gear,
  failures: readonly AttemptFailure[],
  settings: Settings,
): Model[] {
  const here = failures.filter(({ model }) => model.gear === gear);
  const formatFaults = here.filter(({ kind }) => kind === 'format').length;
  if (here.length > settings[gear] || formatFaults >= FORMAT_FAULTS_IN_A_GEAR) return [];
  const left = models.filter((model) => model.gear === gear && !failures.some((failure) => rulesOut(failure, model)));
  const [first] = here;
  if (!first) return left;
  // The first retry stays with the model that failed, unless it is the only retry and would leave none for a backup.
  const retriesSame =
    here.length === 1 &&
    (first.kind === 'format' || (isTransient(first.kind) && !first.confirmed && settings[gear] > 1));
  const rank = (model: Model): number =>
    retriesSame ? Number(model !== first.model) : here.filter((failure) => failure.model === model).length;
  return left.sort((a, b) => rank(a) - rank(b));
}

/** The models that may take a call's next attempt, best first, a list for each gear. A call never returns to a gear. */
export function nextModels<Model extends Candidate>(
  route: Route<Model>,
  failures: readonly AttemptFailure[],
  settings: Settings,
): Model[][] {
  const gears = gearsOf(route, settings);
  const reached = failures.at(-1)?.model.gear;
  return gears
    .slice(reached ? gears.indexOf(reached) : 0)
    .map((gear) => withinGear(route.models, gear, failures, settings))
    .filter((models) => models.length > 0);
}

/** The calls of a task share a budget, so a model that has failed another of them goes after all the rest. */
export function wornLast<Model extends Candidate>(
  lists: Model[][],
  failures: readonly AttemptFailure[],
  failedOn: Readonly<Record<string, number>>,
): Model[][] {
  const isWorn = (model: Model): boolean =>
    (failedOn[model.id] ?? 0) > failures.filter((failure) => failure.model === model).length;
  return [false, true].flatMap((worn) => lists.map((models) => models.filter((model) => isWorn(model) === worn)));
}

/** The wait before `next` is tried. Another provider need not wait for this one. `random` is from 0 to 1. */
export function backoffMs(
  failures: readonly AttemptFailure[],
  next: Candidate,
  random: number,
  settings: Settings,
): number {
  const last = failures.at(-1);
  if (!last || !isTransient(last.kind) || last.model.provider !== next.provider) return 0;
  const retry = failures.filter(({ model }) => model.gear === next.gear).length;
  const base = settings.backoffMs[Math.min(retry, settings.backoffMs.length) - 1] ?? 0;
  return base * (1 + JITTER * (2 * random - 1));
}
