import type { Fields } from '../../json-fields.js';

// The part of OpenCode's plugin interface that the guard uses. The conformance suite holds it to the real program.

export interface ModelRef {
  providerID: string;
  modelID: string;
  variant?: string;
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  /** The user is not shown it. */
  synthetic?: boolean;
  /** The model is not given it. */
  ignored?: boolean;
  metadata?: Fields;
  callID?: string;
  state?: { status: string };
}

export interface UserMessage {
  id: string;
  sessionID: string;
  agent: string;
  model: ModelRef;
  system?: string;
  format?: object;
  tools?: object;
}

export interface StoredMessage {
  info: {
    id: string;
    sessionID: string;
    role: 'user' | 'assistant';
    modelID?: string;
    cost?: number;
    time?: { created: number; completed?: number };
    tokens?: { input: number; output: number; cache: { read: number; write: number } };
  };
  parts: Part[];
}

export interface CallRef {
  tool: string;
  sessionID: string;
  callID: string;
}

export interface ToolResult {
  output?: string;
  metadata?: Fields;
}

export interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    part?: Part;
    info?: StoredMessage['info'];
    status?: { type: string };
    error?: { name: string };
  };
}

export interface OpenCodeConfig {
  model?: string;
  agent?: Record<string, object>;
}

type Reply<Data> = Promise<{ data: Data }>;
type InSession = { path: { id: string }; throwOnError: true };

export interface OpenCodeClient {
  config: {
    providers(options: {
      throwOnError: true;
    }): Reply<{ providers: { id: string; models: Record<string, { limit: { context: number } }> }[] }>;
  };
  session: {
    get(options: InSession): Reply<{ parentID?: string; agent?: string }>;
    messages(options: InSession & { query?: { limit: number } }): Reply<StoredMessage[]>;
    prompt(options: InSession & { body: object }): Promise<unknown>;
    abort(options: InSession): Promise<unknown>;
    promptAsync(options: InSession & { body: object }): Promise<unknown>;
  };
  tui: { showToast(options: { body: { message: string; variant: 'info'; duration: number } }): Promise<unknown> };
}

export interface PluginInput {
  client: OpenCodeClient;
  directory: string;
}

export interface Hooks {
  config?(config: OpenCodeConfig): Promise<void>;
  event?(input: { event: BusEvent }): Promise<void>;
  dispose?(): Promise<void>;
  'chat.message'?(input: unknown, output: { message: UserMessage; parts: Part[] }): Promise<void>;
  'tool.execute.before'?(call: CallRef, output: { args: unknown }): Promise<void>;
  'tool.execute.after'?(call: CallRef, result: ToolResult): Promise<void>;
  'experimental.text.complete'?(input: { sessionID: string }, output: { text: string }): Promise<void>;
  'experimental.chat.messages.transform'?(input: unknown, output: { messages: StoredMessage[] }): Promise<void>;
}
