import { parseReport } from '../../gates/report.js';
import type { GuardEvent } from '../../guard/events.js';
import { contentText, type Fields, fieldsOf, objectsOf, textOf } from '../../json-fields.js';
import type { Capability } from '../../policy/policy.schema.js';
import { eventOfForeignTool } from '../foreign-tools.js';
import { fileEvent, shellEvent } from '../hooks/tools.js';

export const PI_TOOLS: Record<Capability, string[]> = {
  read: ['read', 'grep', 'find', 'ls'],
  write: ['edit', 'write'],
  shell: ['bash'],
  web: [],
};

export function eventOfCall(tool: string, call: string, input: Fields): GuardEvent | undefined {
  // Pi drops a leading @ from a path.
  if (PI_TOOLS.write.includes(tool)) return fileEvent({ ...input, path: textOf(input.path)?.replace(/^@/, '') }, call);
  if (tool === 'bash' || tool === 'powershell') return shellEvent(input.command, call);
  // `codemode` runs a script, and each tool that the script calls comes here by itself.
  if ([...PI_TOOLS.read, 'codemode', 'tool_search'].includes(tool)) return undefined;
  if (tool !== 'subagent') return eventOfForeignTool(tool, input, call);
  // The tool of Pi's sample extension starts one agent, several at once, or a chain.
  const members = [input, ...objectsOf(input.tasks), ...objectsOf(input.chain)].flatMap(
    ({ agent }) => textOf(agent) ?? [],
  );
  return { kind: 'spawn', call, members: members.map((role) => ({ role })) };
}

/** What each agent of a finished `subagent` call said last. */
export function reportsOfSubagents(call: string, details: unknown): GuardEvent[] {
  return objectsOf(fieldsOf(details).results).map(({ agent, messages }, index) => {
    const last = objectsOf(messages).findLast(({ role }) => role === 'assistant');
    return {
      kind: 'report',
      by: { id: `${call}:${index}`, role: textOf(agent) },
      report: parseReport(contentText(last?.content)),
    };
  });
}
