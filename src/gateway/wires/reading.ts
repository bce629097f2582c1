import type { Json } from './wire.js';

export function listOf(value: Json): Json[] {
  return Array.isArray(value) ? value : [];
}

export function stringOf(value: Json): string {
  return typeof value === 'string' ? value : '';
}

export function countOf(value: Json): number {
  return Number.isFinite(value) && value > 0 ? value : 0;
}

export function jsonOf(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isObject(value: Json): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The text of a message's content, which is a string or a list of parts. Tool results have no `text` of their own. */
export function textOfContent(content: Json, separator = '\n'): string {
  if (typeof content === 'string') return content;
  return listOf(content)
    .flatMap((part) => (typeof part?.text === 'string' ? part.text : []))
    .join(separator);
}

export function textsByRole(messages: Json, role: string): string[] {
  const texts: string[] = [];
  for (const message of listOf(messages)) if (message?.role === role) texts.push(textOfContent(message.content));
  return texts;
}

export function strictSchemas(tools: Json[], schemaKey: string): Map<string, Json> {
  return new Map(tools.filter((tool) => tool?.strict === true).map((tool) => [tool.name, tool[schemaKey]]));
}

/** Adds a user message at the end, or before the opening words that a client put in the model's mouth. */
export function withUserMessage(messages: Json, content: string): Json[] {
  const list = listOf(messages);
  return list.toSpliced(list.at(-1)?.role === 'assistant' ? -1 : list.length, 0, { role: 'user', content });
}
