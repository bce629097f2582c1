import type { Fields } from '../json-fields.js';
import type { TranscriptFormat } from '../transcripts/format.js';
import type { CallMarks } from './call-marks.js';
import type { Exporter } from './emitted.js';
import type { HookHost } from './hooks/protocol.js';
import type { Installer } from './install/installer.js';
import type { Preset } from './preset.js';

/** What a host lets the guard do. The table in docs/hosts.md is checked against this. */
export interface Abilities {
  /** Put a question to a person. Where it cannot, the guard denies, and says how to confirm. */
  ask: boolean;
  /** Make the agent go on when it stops with a gate owed. Where it cannot, the user is told. */
  holdFinish: boolean;
  /** Change the model of the lead. Where it cannot, only the gateway changes the lead's gear. */
  setLeadModel: boolean;
}

/** A host that also runs the hooks that were installed for another. */
export interface Borrowing {
  from: string;
  /** Tells its events from those of the other host. */
  isOwnEvent(event: Fields): boolean;
}

/**
 * All that Tiergate knows of one agent host. Every hook call loads each of these objects, so a `host.ts` imports only
 * types, and its parts load on demand.
 */
export interface Host {
  /** The name in commands, in the ledger and in the models file. */
  id: string;
  /** The name that its makers use. */
  name: string;
  /** The command that starts it, if that is not its id. */
  program?: string;
  can: Abilities;
  /** The files through which it runs the guard. Each pattern matches the end of a path, from the start of a name. */
  ownFiles: RegExp[];
  /** Folders under the home folder in which it keeps the agent's notes. A write there is not work. */
  noteFolders?: string[];
  /** Where the user's own settings are: a folder in the home folder, unless this variable names another. */
  home?: { folder: string; variable?: string };
  /** The files whose hooks it runs side by side, from its home and from the project's top folder. */
  hookFiles?: { user: string; project: string; local?: string };
  borrows?: Borrowing;
  installer(): Promise<Installer>;
  /** How to read and answer its events, if it runs `tiergate hook`. The other hosts load the guard as a plugin. */
  hooks?(): Promise<HookHost>;
  /** Its agent files or team profiles, for `compose --target`. */
  exporter?(): Promise<Exporter>;
  /** Where it keeps its sessions, and how to read them. */
  transcripts?(): Promise<TranscriptFormat>;
  /** How the gateway tells its own text and calls from the user's. */
  callMarks?(): Promise<CallMarks>;
  /** How `run` starts it and reads its output. */
  preset?(): Promise<Preset>;
}
