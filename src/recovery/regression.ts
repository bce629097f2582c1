import { SLOTS } from './features.js';

/** Rows of a sparse matrix, packed. Column `SLOTS` is the intercept. */
export interface Matrix {
  starts: Uint32Array;
  columns: Uint16Array;
  values: Float64Array;
}

const COLUMNS = SLOTS + 1;
const NEWTON_STEPS = 6;
const GRADIENT_STEPS = 40;
const TOLERANCE = 1e-2;

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function multiply({ starts, columns, values }: Matrix, weights: ArrayLike<number>): Float64Array {
  const result = new Float64Array(starts.length - 1);
  for (let row = 0, at = 0; row < result.length; row++) {
    let total = 0;
    for (const end = starts[row + 1] as number; at < end; at++) {
      total += (values[at] as number) * (weights[columns[at] as number] as number);
    }
    result[row] = total;
  }
  return result;
}

/** Xᵀ·perRow + penalty·weights, written into `result`. The intercept is all but free of the penalty. */
function pullBack(
  matrix: Matrix,
  perRow: Float64Array,
  penalty: number,
  weights: Float64Array,
  result: Float64Array,
): void {
  const { starts, columns, values } = matrix;
  for (let column = 0; column < SLOTS; column++) result[column] = penalty * (weights[column] as number);
  result[SLOTS] = 0.25 * (weights[SLOTS] as number);
  for (let row = 0, at = 0; row < perRow.length; row++) {
    const factor = perRow[row] as number;
    for (const end = starts[row + 1] as number; at < end; at++) {
      (result[columns[at] as number] as number) += factor * (values[at] as number);
    }
  }
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += (a[at] as number) * (b[at] as number);
  return total;
}

/** One Newton step, by conjugate gradients. Returns the squared size of the gradient that it started from. */
function descend(
  matrix: Matrix,
  errors: Float64Array,
  curvature: Float64Array,
  penalty: number,
  weights: Float64Array,
): number {
  const residual = new Float64Array(COLUMNS);
  pullBack(matrix, errors, penalty, weights, residual);
  const direction = residual.slice();
  const image = new Float64Array(COLUMNS);
  const initial = dot(residual, residual);
  for (let step = 0, size = initial; step < GRADIENT_STEPS && size > initial * TOLERANCE ** 2; step++) {
    const along = multiply(matrix, direction);
    for (let row = 0; row < along.length; row++) (along[row] as number) *= curvature[row] as number;
    pullBack(matrix, along, penalty, direction, image);
    const stride = size / dot(direction, image);
    for (let at = 0; at < COLUMNS; at++) {
      (weights[at] as number) -= stride * (direction[at] as number);
      (residual[at] as number) -= stride * (image[at] as number);
    }
    const next = dot(residual, residual);
    for (let at = 0; at < COLUMNS; at++)
      direction[at] = (residual[at] as number) + (next / size) * (direction[at] as number);
    size = next;
  }
  return initial;
}

/** Ridge regression. A row whose target is NaN is unknown, and takes no part. */
export function fitLinear(matrix: Matrix, targets: Float64Array, penalty: number): Float64Array {
  const weights = new Float64Array(COLUMNS);
  const known = targets.map((target) => Number(!Number.isNaN(target)));
  descend(
    matrix,
    targets.map((target) => -target || 0),
    known,
    penalty,
    weights,
  );
  return weights;
}

/** Logistic regression with an L2 penalty, on targets of 0, 1 or NaN (unknown). */
export function fitLogistic(matrix: Matrix, targets: Float64Array, penalty: number): Float64Array {
  const weights = new Float64Array(COLUMNS);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const chances = multiply(matrix, weights).map(sigmoid);
    const errors = chances.map((chance, row) => chance - (targets[row] as number) || 0);
    const curvature = chances.map((chance, row) => (Number.isNaN(targets[row]) ? 0 : chance * (1 - chance)));
    if (descend(matrix, errors, curvature, penalty, weights) < TOLERANCE * targets.length * 0.1) break;
  }
  return weights;
}
