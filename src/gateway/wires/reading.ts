import { contentText, type Json, listOf } from '../../json-fields.js';

export function textsByRole(messages: Json, role: string): string[] {
  const texts: string[] = [];
  for (const message of listOf(messages)) if (message?.role === role) texts.push(contentText(message.content));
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
