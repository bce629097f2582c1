import type { HostFiles } from '../guard/session/places.js';
import { InputError } from '../problems.js';
import type { TranscriptFormats } from '../transcripts/format.js';
import { claudeCode } from './claude-code/host.js';
import { codex } from './codex/host.js';
import { copilot } from './copilot/host.js';
import { cursor } from './cursor/host.js';
import { dsh } from './dsh/host.js';
import type { Exporters } from './emitted.js';
import type { Host } from './host.js';
import { opencode } from './opencode/host.js';
import { pi } from './pi/host.js';
import { qwenCode } from './qwen-code/host.js';

/** Every host. This is the only place outside its own folder that names one. */
export const HOSTS: Host[] = [claudeCode, codex, copilot, cursor, dsh, opencode, pi, qwenCode];

export function hostNamed(id: string): Host {
  const host = HOSTS.find((each) => each.id === id);
  if (host) return host;
  throw new InputError({ cause: `"${id}" is not a host`, remedy: `The hosts are ${hostIds().join(', ')}.` });
}

/** The ids of all hosts, or of those that have this part. */
export function hostIds(part?: keyof Host): string[] {
  return HOSTS.filter((host) => !part || host[part]).map(({ id }) => id);
}

function escaped(path: string): string {
  return path.replaceAll('\\', '/').replace(/[^\w-]/g, '\\$&');
}

/** A home that a variable has moved holds the same files. */
function ownFilesOf({ ownFiles, home }: Host): RegExp[] {
  const moved = home?.variable && process.env[home.variable]?.replace(/^~?[\\/]|[\\/]$/g, '');
  if (!moved) return ownFiles;
  const rename = ({ source }: RegExp): RegExp => new RegExp(source.replace(escaped(home.folder), () => escaped(moved)));
  return [...ownFiles, ...ownFiles.map(rename)];
}

/** The files of all hosts, as an agent in one host must not switch the guard off in another. */
export function hostFiles(): HostFiles {
  return {
    own: HOSTS.flatMap(ownFilesOf),
    programs: HOSTS.map(({ id, program = id }) => program),
    noteFolders: HOSTS.flatMap(({ noteFolders = [] }) => noteFolders),
  };
}

export async function loadExporters(ids: readonly string[] = hostIds()): Promise<Exporters> {
  const exporters: Exporters = {};
  for (const { id, exporter } of HOSTS) if (exporter && ids.includes(id)) exporters[id] = await exporter();
  return exporters;
}

export async function loadTranscriptFormats(): Promise<TranscriptFormats> {
  const formats: TranscriptFormats = {};
  for (const { id, transcripts } of HOSTS) if (transcripts) formats[id] = await transcripts();
  return formats;
}
