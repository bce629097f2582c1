import type { KeyPath } from '../input/validate.js';
import type { PolicySource } from '../policy/policy.js';
import { InputError } from '../problems.js';

/** A sound policy that one host cannot take. */
export class PolicyFault extends InputError {
  constructor(
    readonly path: KeyPath,
    cause: string,
    remedy: string,
  ) {
    super({ file: path.join('.'), cause, remedy });
  }
}

/** Runs `emit`, so that such a fault names its file and line. */
export function withPlaces<Result>({ locate }: Pick<PolicySource, 'locate'>, emit: () => Result): Result {
  try {
    return emit();
  } catch (error) {
    if (!(error instanceof PolicyFault)) throw error;
    throw new InputError(error.problems.map((problem) => ({ ...problem, ...locate(error.path) })));
  }
}
