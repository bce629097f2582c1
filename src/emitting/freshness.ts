import type { EmittedFile, Exporters } from '../hosts/emitted.js';
import { withPlaces } from '../hosts/policy-fault.js';
import type { Fault, Invariant, Subject } from '../invariants/check.js';
import { type Drift, emitFiles, findDrift } from './emit.js';

function faultOf({ path, stored, fresh }: Drift): Fault {
  const freshLines = fresh?.split('\n') ?? [];
  const firstDifference = stored?.split('\n').findIndex((line, index) => line !== freshLines[index]) ?? 0;
  const state = stored === undefined ? 'has not been written' : fresh === undefined ? 'is left over' : 'is out of date';
  return {
    file: path,
    line: Math.max(firstDifference, 0) + 1,
    cause: `this emitted file ${state}`,
    remedy: `Run "tiergate compose" and commit the result${stored === undefined ? ', with "git add --force" if git ignores it' : ''}.`,
  };
}

export function freshness(stored: readonly EmittedFile[], exporters: Exporters): Invariant<Subject> {
  return {
    id: 'fresh',
    claim: 'the emitted files are what the policy gives now',
    run({ policy, composition, locate }) {
      const fresh = withPlaces({ locate }, () => emitFiles(policy, composition, exporters));
      return { examined: fresh.length, faults: findDrift(fresh, stored).map(faultOf) };
    },
  };
}
