import { type Example, isComplete } from './examples.js';
import { drawFor } from './hash.js';

/** The share of the groups that is kept from training, for calibration. */
export const CALIBRATION_SHARE = 0.5;
const PARTS = 5;

export interface Split {
  training: Example[];
  held: Example[];
  test: Example[];
}

/** Each example's place in [0, 1), by a seeded shuffle of whole groups. */
export function placesOf(examples: readonly Example[], seed: number): (example: Example) => number {
  const groups = [...new Set(examples.map(({ group }) => group))]
    .map((group) => ({ group, draw: drawFor(group, seed) }))
    .sort((a, b) => a.draw - b.draw);
  const places = new Map(groups.map(({ group }, rank) => [group, rank / groups.length]));
  return ({ group }) => places.get(group) ?? 0;
}

/** Sets a share of the groups aside for calibration, from those that record every action. */
export function holdOut(
  examples: readonly Example[],
  actions: readonly string[],
  share: number,
  seed: number,
): Omit<Split, 'test'> {
  const complete = examples.filter((example) => isComplete(example, actions));
  const place = placesOf(complete, seed);
  const held = complete.filter((example) => place(example) >= 1 - share);
  const heldGroups = new Set(held.map(({ group }) => group));
  return { training: examples.filter(({ group }) => !heldGroups.has(group)), held };
}

/**
 * Two fifths of the groups train, two calibrate and one tests. The fifths take turns before the next shuffle, so
 * every row counts equally in a mean over splits, which takes much of the luck out of it.
 */
export function nthSplit(examples: readonly Example[], seed: number, nth: number): Split {
  const place = placesOf(examples, seed * 1000 + Math.floor(nth / PARTS));
  const inParts = (...parts: number[]): Example[] =>
    examples.filter((example) => parts.includes((Math.floor(place(example) * PARTS) + nth) % PARTS));
  return { training: inParts(0, 1), held: inParts(2, 3), test: inParts(4) };
}
