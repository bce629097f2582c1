import { cellsOf, type PlacedCell } from '../compose.js';
import { examineEach, type Fault, type Invariant, type Subject } from './check.js';

export interface NamedCell extends PlacedCell {
  /** For messages: `site at T2`. */
  name: string;
}

/** A check that examines every domain at every tier. */
export function cellCheck(
  id: string,
  claim: string,
  faultsOf: (cell: NamedCell, subject: Subject) => Iterable<Fault>,
): Invariant {
  return {
    id,
    claim,
    run: (subject) =>
      examineEach(cellsOf(subject.composition), (placed) =>
        faultsOf({ ...placed, name: `${placed.domain} at ${placed.tier}` }, subject),
      ),
  };
}
