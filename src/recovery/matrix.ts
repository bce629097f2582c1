import { deviation, mean, sum } from '../statistics.js';
import { type Features, MEASURE_SLOTS, SLOTS } from './features.js';
import type { Matrix } from './regression.js';

/** For each measure slot, its mean and standard deviation in the training rows. */
export type Scaling = [mean: number, deviation: number][];

/** A quantity far outside the training range counts as this many deviations, and no more. */
const FARTHEST = 4;
/** Beside a word's, the size of a standardised quantity. Under one penalty it sets how freely each is fitted. */
const MEASURE_SIZE = 0.3;

export function scalingOf(rows: readonly Features[]): Scaling {
  const seen = Array.from({ length: MEASURE_SLOTS }, (): number[] => []);
  for (const { slots, values } of rows) slots.forEach((slot, at) => void seen[slot]?.push(values[at] as number));
  return seen.map((values) => [mean(values), deviation(values)]);
}

function scaled(value: number, [centre, spread]: Scaling[number]): number {
  return spread < 1e-6 ? 0 : MEASURE_SIZE * Math.max(-FARTHEST, Math.min(FARTHEST, (value - centre) / spread));
}

export function toMatrix(rows: readonly Features[], scaling: Scaling): Matrix {
  const size = sum(rows.map(({ slots }) => slots.length + 1));
  const matrix = {
    starts: new Uint32Array(rows.length + 1),
    columns: new Uint16Array(size),
    values: new Float64Array(size),
  };
  let end = 0;
  rows.forEach(({ slots, values }, row) => {
    for (let at = 0; at < slots.length; at++, end++) {
      const slot = slots[at] as number;
      const value = values[at] as number;
      matrix.columns[end] = slot;
      matrix.values[end] = slot < MEASURE_SLOTS ? scaled(value, scaling[slot] as Scaling[number]) : value;
    }
    matrix.columns[end] = SLOTS;
    matrix.values[end] = 1;
    matrix.starts[row + 1] = ++end;
  });
  return matrix;
}
