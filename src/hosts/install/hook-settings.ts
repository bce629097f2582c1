import { parseJson, toJson } from '../../json.js';
import { type Fields, fieldsOf, isObject, listOf, objectsOf, stringOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { appendJson, holdsComment, removeJson, withoutComments } from './json-splice.js';

const OWN_COMMAND = /(?:cli\.cjs"|tiergate) hook [a-z-]+(?: --(?:watch|listed|user))*(?: \|\| exit 2)?$/;

/** The entries of `hooks` in a settings file, by event. An entry is a handler, or a group that lists handlers. */
export type HookEntries = Record<string, Fields[]>;

export interface SettingsFormat {
  /** The host accepts comments in the file. */
  comments?: boolean;
  /** The host wants this `version` beside the hooks. */
  version?: number;
}

/** A host's settings file, as text that is edited in place. */
export class HookSettings {
  constructor(
    private readonly file: string,
    private readonly format: SettingsFormat = {},
  ) {}

  /** The blank line marks a file that Tiergate made. Any other is the user's, and stays even when it is empty. */
  get newFile(): string {
    return `${toJson({ version: this.format.version })}\n`;
  }

  read(text: string | undefined): Fields {
    const { file, format } = this;
    const json = format.comments && text ? withoutComments(text) : text;
    const settings = json?.trim() ? parseJson(json, { file }) : {};
    if (!isObject(settings)) throw new InputError({ file, cause: 'is not a JSON object' });
    const { hooks = {} } = fieldsOf(settings);
    // Beside the events, which hold lists, `hooks` may have switches.
    const isSound = isObject(hooks) && Object.values(fieldsOf(hooks)).every((value) => !isObject(value));
    if (!isSound) throw new InputError({ file, cause: '"hooks" is not an object that gives each event a list' });
    return fieldsOf(settings);
  }

  /** Each of Tiergate's handlers, with its path, and its entry as it would be with no other handler. */
  private own(text: string | undefined): { event: string; path: (string | number)[]; entry: Fields }[] {
    // A file that Tiergate never touched is not its to find fault with.
    if (!text?.includes(' hook ')) return [];
    const isOwn = ({ command }: Fields): boolean => OWN_COMMAND.test(stringOf(command));
    return Object.entries(fieldsOf(this.read(text).hooks)).flatMap(([event, entries]) =>
      objectsOf(entries).flatMap((entry, at) => {
        if (isOwn(entry)) return { event, path: ['hooks', event, at], entry };
        return objectsOf(entry.hooks).flatMap((handler, index) =>
          isOwn(handler)
            ? { event, path: ['hooks', event, at, 'hooks', index], entry: { matcher: entry.matcher, hooks: [handler] } }
            : [],
        );
      }),
    );
  }

  ownEntries(text: string | undefined): HookEntries {
    const entries: HookEntries = {};
    for (const { event, entry } of this.own(text)) entries[event] = [...(entries[event] ?? []), entry];
    return entries;
  }

  /** Removes a value, with whatever held nothing else. */
  remove(text: string, path: (string | number)[]): string {
    const parent = path.slice(0, -1);
    const holder = parent.reduce((value: unknown, step) => (value as Fields)[step], this.read(text));
    const isAlone = Object.keys(holder as object).length === 1 && parent.length > 0 && !holdsComment(text, parent);
    // A group is nothing without its handlers.
    return isAlone ? this.remove(text, path.length === 5 ? path.slice(0, 3) : parent) : removeJson(text, path);
  }

  /** Makes Tiergate's entries exactly these. With none, a file that Tiergate made and nobody added to is removed. */
  withEntries(text: string | undefined, wanted: HookEntries): string | undefined {
    const summary = (entries: HookEntries): string => JSON.stringify(Object.entries(entries).sort());
    if (summary(this.ownEntries(text)) === summary(wanted)) return text;
    let edited = this.own(text).reduceRight((left, { path }) => this.remove(left, path), text ?? this.newFile);
    if (Object.keys(wanted).length === 0) return edited === this.newFile ? undefined : edited;
    if (!withoutComments(edited).trim()) edited = `${edited.trim() && `${edited}\n`}{}\n`;
    const { version } = this.format;
    if (version && !('version' in this.read(edited))) edited = appendJson(edited, [], version, 'version');
    for (const [event, entries] of Object.entries(wanted)) {
      const { hooks } = this.read(edited);
      if (!hooks) edited = appendJson(edited, [], { [event]: entries }, 'hooks');
      else if (!(event in fieldsOf(hooks))) edited = appendJson(edited, ['hooks'], entries, event);
      else edited = this.appendTo(edited, event, fieldsOf(hooks)[event], entries);
    }
    return edited;
  }

  private appendTo(text: string, event: string, present: unknown, entries: Fields[]): string {
    if (!Array.isArray(present)) throw new InputError({ file: this.file, cause: `"hooks.${event}" is not a list` });
    return entries.reduce((settings: string, entry) => appendJson(settings, ['hooks', event], entry), text);
  }
}

/** The commands of these entries. */
export function commandsOf(entries: Fields[] = []): string[] {
  return entries.map((entry) => stringOf(entry.command ?? listOf(entry.hooks)[0]?.command));
}

/** What `install` shows of a settings file. */
export function shownSettings(parts: Record<string, object>): string {
  const present = Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0);
  return present.length > 0 ? toJson(Object.fromEntries(present)) : '';
}
