import { firstWhere, mean, sum } from '../statistics.js';
import type { Example } from './examples.js';
import { type Features, featuresOf } from './features.js';
import { fitSuccess } from './learner.js';
import { type Scaling, scalingOf, toMatrix } from './matrix.js';
import { multiply, sigmoid } from './regression.js';
import { nthSplit } from './splits.js';

/** The recovery learner, fitted to what the fast and the slow model did on the same prompts. */
export interface FastSlowModel {
  scaling: Scaling;
  fast: number[];
  slow: number[];
  /** The percentiles of the slow model's predicted gain on the training prompts, rising. */
  percentiles: number[];
}

/** RouteLLM's measures: the mean share of the quality gap recovered, and the share of slow calls for 50% and 80% of it. */
export interface RoutingQuality {
  apgr: number;
  cpt50: number;
  cpt80: number;
}

export function isFastSlow(actions: readonly string[]): boolean {
  return actions.length === 2 && actions.includes('fast') && actions.includes('slow');
}

function gainOf({ scaling, fast, slow }: Omit<FastSlowModel, 'percentiles'>, features: Features): number {
  const matrix = toMatrix([features], scaling);
  return sigmoid(multiply(matrix, slow)[0] as number) - sigmoid(multiply(matrix, fast)[0] as number);
}

export function trainFastSlow(examples: readonly Example[]): FastSlowModel {
  const rows = examples.map(({ features }) => features);
  const scaling = scalingOf(rows);
  const matrix = toMatrix(rows, scaling);
  const heads = { scaling, fast: fitSuccess(matrix, examples, 'fast'), slow: fitSuccess(matrix, examples, 'slow') };
  const gains = Float64Array.from(rows, (features) => gainOf(heads, features)).sort();
  const percentiles = Array.from({ length: 100 }, (_, at) => gains[Math.floor(((at + 0.5) / 100) * gains.length)] ?? 0);
  return { ...heads, percentiles };
}

/**
 * From 0 to 1: the share of the training prompts that gain less from the slow model than this one. So a threshold of
 * 0.6 sends about 40% of such prompts to the slow gear.
 */
export function scorePrompt(model: FastSlowModel, prompt: string): number {
  const gain = gainOf(model, featuresOf({ problem: prompt }));
  return firstWhere(model.percentiles, (percentile) => percentile >= gain) / model.percentiles.length;
}

/** Undefined when the slow model is no better on these examples, which leaves no gap to recover. */
function qualityOn(model: FastSlowModel, examples: readonly Example[]): RoutingQuality | undefined {
  const gains = examples
    .map(({ features, outcomes }) => ({
      predicted: gainOf(model, features),
      real: Number(outcomes.slow?.solved) - Number(outcomes.fast?.solved),
    }))
    .sort((a, b) => b.predicted - a.predicted)
    .map(({ real }) => real);
  const gap = sum(gains);
  if (gap <= 0) return undefined;
  const recovered = [0];
  for (const gain of gains) recovered.push((recovered.at(-1) as number) + gain / gap);
  const callsFor = (share: number): number => recovered.findIndex((each) => each >= share) / gains.length;
  return { apgr: mean(recovered), cpt50: callsFor(0.5), cpt80: callsFor(0.8) };
}

/** The mean over splits, each trained on all but its test rows. */
export function routingQuality(examples: readonly Example[], seed: number, splits: number): RoutingQuality | undefined {
  const qualities = Array.from({ length: splits }, (_, nth) => {
    const { training, held, test } = nthSplit(examples, seed, nth);
    return qualityOn(trainFastSlow([...training, ...held]), test) ?? [];
  }).flat();
  const meanOf = (key: keyof RoutingQuality): number => mean(qualities.map((quality) => quality[key]));
  return qualities.length > 0 ? { apgr: meanOf('apgr'), cpt50: meanOf('cpt50'), cpt80: meanOf('cpt80') } : undefined;
}
