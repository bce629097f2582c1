import { contentText, type Json, listOf, stringOf } from '../../json-fields.js';

/** What an error event holds on any wire. */
const ERROR_SIGNS = /"error"|"(?:code|status|status_code)"\s*:\s*"?[45]|event: ?error/;

/** The pattern of the events that must be read: the wire's own, and any error. */
export function notableEvents(own: RegExp): RegExp {
  return new RegExp(`${own.source}|${ERROR_SIGNS.source}`);
}

export function userTextsIn(messages: Json): string[][] {
  return listOf(messages)
    .filter((message) => message?.role === 'user')
    .map(({ content }) => (Array.isArray(content) ? content.map((part) => stringOf(part?.text)) : [stringOf(content)]));
}

export function systemIn(messages: Json): string {
  const [first] = listOf(messages);
  return first?.role === 'system' || first?.role === 'developer' ? contentText(first.content) : '';
}

export function hasReplies(messages: Json): boolean {
  return listOf(messages).some((message) => message?.role === 'assistant' || /_call$/.test(stringOf(message?.type)));
}

export function strictSchemas(tools: Json[], schemaKey: string): Map<string, Json> {
  return new Map(tools.filter((tool) => tool?.strict === true).map((tool) => [tool.name, tool[schemaKey]]));
}

/** Adds a user message at the end, or before the opening words that a client put in the model's mouth. */
export function withUserMessage(messages: Json, content: string): Json[] {
  const list = listOf(messages);
  return list.toSpliced(list.at(-1)?.role === 'assistant' ? -1 : list.length, 0, { role: 'user', content });
}
