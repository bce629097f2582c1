export interface Workload {
  name: string;
  /** `@N@` is replaced by a number that differs in each request. */
  body: string;
}

const TASK = 'The date picker on the settings page shows the wrong month after saving. 请修一下，并补一个测试。';
const filler = (line: string, bytes: number): string => line.repeat(Math.ceil(bytes / line.length)).slice(0, bytes);
const system = (bytes: number): object => ({
  role: 'system',
  content: filler('You are a careful coding agent. ', bytes),
});

function small(fields: object, task = TASK): string {
  return JSON.stringify({ model: 'auto', ...fields, messages: [system(800), { role: 'user', content: task }] });
}

/** An agent 40 tool calls into its task. */
function large(): string {
  const parameters = { type: 'object', properties: { path: { type: 'string', description: filler('A path. ', 200) } } };
  const tools = Array.from({ length: 20 }, (_, at) => ({
    type: 'function',
    function: { name: `tool_${at}`, description: filler('Reads a file. ', 200), parameters },
  }));
  const steps = Array.from({ length: 40 }, (_, at) => {
    const call = {
      id: `call_${at}`,
      type: 'function',
      function: { name: 'tool_1', arguments: `{"path":"f${at}.ts"}` },
    };
    const content = filler('  const month = format(picked.date, "MMMM", settings);\n', 4096);
    return [
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: call.id, content },
    ];
  });
  const messages = [system(8192), { role: 'user', content: TASK }, ...steps.flat()];
  return JSON.stringify({ model: 'auto', tools, messages });
}

export const SMALL: Workload = { name: '1 KB', body: small({}) };
export const NEW_TASKS: Workload = { name: '1 KB, each a new task', body: small({}, `${TASK} (report @N@)`) };
export const LARGE: Workload = { name: '198 KB', body: large() };
export const STREAM: Workload = { name: 'stream', body: small({ stream: true }) };
