import { parseJson } from '../../json.js';
import { type Fields, fieldsOf, isObject, objectsOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import type { HookHost } from '../hooks/protocol.js';
import { appendJson, removeJson } from './json-splice.js';

const OWN_COMMAND = /(?:cli\.cjs"|tiergate) hook [a-z-]+(?: --watch| \|\| exit 2)?$/;
/** The blank line marks a file that Tiergate made. Any other is the user's, and stays even when it is empty. */
const NEW_FILE = '{}\n\n';

export interface Handler {
  type: 'command';
  command: string;
  /** Seconds. */
  timeout: number;
  onFailure?: 'block';
}

interface OwnHandler {
  event: string;
  group: number;
  index: number;
  matcher: unknown;
  handler: Fields;
}

function hooksIn(file: string, text: string): Fields | undefined {
  const settings = parseJson(text, { file });
  const { hooks } = fieldsOf(settings);
  if (!isObject(settings)) throw new InputError({ file, cause: 'is not a JSON object' });
  if (hooks === undefined) return undefined;
  if (isObject(hooks) && Object.values(fieldsOf(hooks)).every(Array.isArray)) return fieldsOf(hooks);
  throw new InputError({ file, cause: '"hooks" is not an object that gives each event a list' });
}

export function ownHandlers(file: string, text: string | undefined): OwnHandler[] {
  return Object.entries((text?.trim() && hooksIn(file, text)) || {}).flatMap(([event, groups]) =>
    objectsOf(groups).flatMap(({ hooks, matcher }, group) =>
      objectsOf(hooks).flatMap((handler, index) =>
        OWN_COMMAND.test(textOf(handler.command) ?? '') ? { event, group, index, matcher, handler } : [],
      ),
    ),
  );
}

/** Removes a handler, with whatever held nothing else. */
function withoutHandler(file: string, text: string, { event, group, index }: OwnHandler): string {
  const hooks = hooksIn(file, text) ?? {};
  const groups = objectsOf(hooks[event]);
  if (objectsOf(groups[group]?.hooks).length > 1) return removeJson(text, ['hooks', event, group, 'hooks'], index);
  if (groups.length > 1) return removeJson(text, ['hooks', event], group);
  return Object.keys(hooks).length > 1 ? removeJson(text, ['hooks'], event) : removeJson(text, [], 'hooks');
}

export function withoutHooks(file: string, text: string | undefined): string | undefined {
  const own = ownHandlers(file, text);
  if (own.length === 0) return text;
  const rest = own.reduceRight((left, handler) => withoutHandler(file, left, handler), text as string);
  return rest === NEW_FILE ? undefined : rest;
}

export function withHooks(
  file: string,
  text: string | undefined,
  host: HookHost,
  handlerFor: (event: string) => Handler,
): string {
  const wanted = host.events.map((event) => ({
    event,
    matcher: event.includes('ToolUse') ? host.matcher : undefined,
    handler: handlerFor(event),
  }));
  const summary = (some: { event: string; matcher: unknown; handler: unknown }[]): string =>
    some
      .map(({ event, matcher, handler }) => JSON.stringify([event, matcher, handler]))
      .sort()
      .join();
  if (text && summary(ownHandlers(file, text)) === summary(wanted)) return text;
  const rest = withoutHooks(file, text);
  return wanted.reduce(
    (settings, { event, matcher, handler }) => {
      const hooks = hooksIn(file, settings);
      const group = { matcher, hooks: [handler] };
      if (!hooks) return appendJson(settings, [], { [event]: [group] }, 'hooks');
      return hooks[event]
        ? appendJson(settings, ['hooks', event], group)
        : appendJson(settings, ['hooks'], [group], event);
    },
    rest?.trim() ? rest : rest === undefined ? NEW_FILE : '{}\n',
  );
}
