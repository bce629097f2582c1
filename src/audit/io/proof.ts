import { cellsOf, compose } from '../../compose.js';
import { emitFiles } from '../../emitting/emit.js';
import type { EmittedFile, Exporters } from '../../hosts/emitted.js';
import { soundPolicy } from '../../loading/load.js';
import { hashOf } from '../../policy/hash.js';
import type { Policy, PolicyFile } from '../../policy/policy.js';
import { InputError } from '../../problems.js';

/** The evidence that a removal changes nothing that any host is given. */
export interface Proof {
  /** One for each domain at each tier. */
  profiles: number;
  /** Each with its tool policy. */
  members: number;
  /** The emitted files that were compared, the composition first. */
  files: string[];
  /** SHA-256 over those files. */
  before: string;
  after: string;
}

function emitAll(policy: Policy, exporters: Exporters): EmittedFile[] {
  const composition = compose(policy);
  const hostFiles = Object.entries(exporters).flatMap(([host, exporter]) => {
    try {
      return emitFiles(policy, composition, { [host]: exporter }).slice(1);
    } catch (error) {
      // A host that cannot hold this policy, such as one with too many domains, is given nothing.
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  return [...emitFiles(policy, composition, {}), ...hostFiles];
}

/** Composes the policy, and again from the files that would remain. Throws unless every byte is the same. */
export function proveUnchanged(policy: Policy, remaining: readonly PolicyFile[], exporters: Exporters): Proof {
  const emitted = emitAll(policy, exporters);
  const [before, after] = [hashOf(emitted), hashOf(emitAll(soundPolicy(remaining).policy, exporters))];
  if (before !== after)
    throw new InputError({ cause: 'removing the dead files would change what is composed; nothing was changed' });
  const cells = cellsOf(compose(policy));
  const members = cells.flatMap(({ cell }) => cell.members).length;
  return { profiles: cells.length, members, files: emitted.map(({ path }) => path), before, after };
}
