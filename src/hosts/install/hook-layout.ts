import type { Fields } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import type { EmittedFile } from '../emitted.js';
import type { HookEventName } from '../hooks/protocol.js';
import type { Host } from '../host.js';
import { editOf, readSettings } from './files.js';
import { type HookEntries, HookSettings, type SettingsFormat, shownSettings } from './hook-settings.js';
import type { SettingsEdit } from './installer.js';

/** How one host's settings hold hook commands. */
export interface HookLayout extends SettingsFormat {
  host: Host;
  /** The settings file, from the host's home and from the project's top folder. Its first folder there holds `agents/`. */
  files: { user: string; project: string };
  /** The project's file does not load from every folder, so its hooks go into the user's file, with a list of projects. */
  listsProjects?: boolean;
  /** `blocks` is false under `--watch`, where a hook that fails must stop nothing. */
  entries(command: string, blocks: boolean): HookEntries;
  agents(policy: Policy): EmittedFile[];
  /** The fields of its event for a shell command, where they differ from the shared protocol's. */
  probeFields?: Fields;
}

/** Entries in the usual layout: for each event, one group with one handler. */
export function groupedEntries(
  events: readonly HookEventName[],
  matcher: string,
  handlerFor: (event: HookEventName) => Fields,
): HookEntries {
  return Object.fromEntries(
    events.map((event) => [
      event,
      [{ matcher: event.includes('ToolUse') ? matcher : undefined, hooks: [handlerFor(event)] }],
    ]),
  );
}

export function installedIn(layout: HookLayout, file: string): HookEntries {
  return new HookSettings(file, layout).ownEntries(readSettings(file));
}

/** With no `flags`, the file is to hold no hooks of Tiergate's. */
export function hooksEdit(layout: HookLayout, file: string, program: string, flags?: string): SettingsEdit {
  const settings = new HookSettings(file, layout);
  const command = `${program} hook ${layout.host.id}${flags}`;
  const entries = flags === undefined ? {} : layout.entries(command, !flags.includes('--watch'));
  const ownPart = (text: string): string => shownSettings({ hooks: settings.ownEntries(text) });
  return editOf(file, (text) => settings.withEntries(text, entries), ownPart);
}
