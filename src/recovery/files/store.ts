import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeLink } from '../../storage/links.js';
import { makeLocalDir } from '../../storage/workspace.js';
import type { Calibration } from '../calibration.js';
import type { Evaluation } from '../evaluation.js';
import type { Example } from '../examples.js';
import type { FastSlowModel } from '../fast-slow.js';
import type { DecisionBasis } from '../policy.js';
import type { TrainedModel } from '../training.js';
import { readVersioned, writeVersioned } from './versioned.js';

export interface StoredCalibration extends Calibration {
  /** The id of the model that it calibrates. */
  model: string;
  basis: DecisionBasis;
  /** What `decide` and `run` use when they are given no budget. */
  budget?: number;
  /** The names of the files that gave its rows, if they were not the held-out ones. */
  sources?: string[];
}

/** The files under `state/local/recovery/`. None holds the text of a problem or of an error. */
interface Stored {
  model: TrainedModel & { id: string };
  'held-out': { examples: Example[] };
  calibration: StoredCalibration;
  evaluation: Evaluation & { source: string };
  'fast-slow': FastSlowModel;
}

export function storedPath(localDir: string, kind: keyof Stored): string {
  return join(localDir, 'recovery', `${kind}.json`);
}

/** `out` names another place for the file. Returns where it was written. */
export function writeStored<Kind extends keyof Stored>(
  localDir: string,
  kind: Kind,
  value: Stored[Kind],
  out?: string,
): string {
  const file = out ?? storedPath(localDir, kind);
  if (out === undefined) {
    makeLocalDir(localDir, 'recovery');
    removeLink(file);
  }
  writeVersioned(file, kind, value);
  return file;
}

/** Undefined until the command that writes it has run. */
export function readStored<Kind extends keyof Stored>(localDir: string, kind: Kind): Stored[Kind] | undefined {
  const file = storedPath(localDir, kind);
  return existsSync(file) ? readVersioned(file, kind) : undefined;
}

/** The scorer that `recovery train` wrote from fast/slow outcomes, wherever it is kept. */
export function readFastSlow(file: string): FastSlowModel {
  return readVersioned(file, 'fast-slow');
}
