import { randomUUID } from 'node:crypto';
import type { ToolExecution } from '@deepseek-ai/dsh-tools';
import { aside } from '../../aside.js';
import { contentText } from '../../json-fields.js';

export type DshAgent = NonNullable<ToolExecution['agent']>;
export type Message = Parameters<DshAgent['steer']>[0];

/** DSH shows the user `summary`, and gives the model the text. */
export function message(text: string, notice = text): Message {
  const source = { kind: 'tiergate', form: 'notice', summary: notice.slice(0, 120) };
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text: aside(text) }],
    source,
  } as unknown as Message;
}

export function lastMessageOf({ session }: DshAgent): string {
  const event = session.events.findLast((each) => each.type === 'assistant/message');
  return contentText(event?.data.message.content.filter(({ type }) => type === 'text'));
}
