import type { Composition } from '../compose.js';
import { type EmittedFile, type Exporters, GENERATED_NOTE } from '../hosts/emitted.js';
import { toJson } from '../json.js';
import type { Policy } from '../policy/policy.js';

export const COMPOSED_FILE = 'state/composed.json';

export function targetFolder(target: string): string {
  return `state/${target}`;
}

/** A file under `state/` that is not what the policy gives. It is missing or left over if a side is absent. */
export interface Drift {
  path: string;
  stored?: string;
  fresh?: string;
}

/** The files that `compose` writes, with paths relative to the policy root. */
export function emitFiles(policy: Policy, composition: Composition, exporters: Exporters): EmittedFile[] {
  const hostFiles = Object.entries(exporters).flatMap(([target, exporter]) =>
    exporter(policy, composition).map(({ path, text }) => ({ path: `${targetFolder(target)}/${path}`, text })),
  );
  return [{ path: COMPOSED_FILE, text: toJson(composition) }, ...hostFiles];
}

export function findDrift(fresh: readonly EmittedFile[], stored: readonly EmittedFile[]): Drift[] {
  const freshTexts = new Map(fresh.map(({ path, text }) => [path, text]));
  // Removing the note does not hide an edit of an emitted file. Any other file without it is the user's.
  const ours = stored.filter(({ path, text }) => freshTexts.has(path) || text.includes(GENERATED_NOTE));
  // git may check the files out with CRLF.
  const storedTexts = new Map(ours.map(({ path, text }) => [path, text.replaceAll('\r\n', '\n')]));
  return [...new Set([...freshTexts.keys(), ...storedTexts.keys()])]
    .map((path) => ({ path, stored: storedTexts.get(path), fresh: freshTexts.get(path) }))
    .filter((file) => file.stored !== file.fresh);
}
