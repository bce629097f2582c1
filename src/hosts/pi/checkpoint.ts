import { randomUUID } from 'node:crypto';
import type { ContextEvent, ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { aside } from '../../aside.js';
import { isCheck } from '../../guard/routine.js';
import type { Session } from '../../guard/session/session.js';
import { readSession } from '../../guard/session/store.js';
import { contentText } from '../../json-fields.js';
import { parseCommandLine } from '../../shell/parse.js';
import { dueGate, type GateContext, runGates } from './gates.js';
import { PI_TOOLS } from './tools.js';

type Messages = ContextEvent['messages'];

const TYPE = 'tiergate-check';
const PLACEHOLDER = 'Tiergate: the independent check of this change.';
const LONGEST_REQUEST = 20_000;

function checkpointId(message: Messages[number] | undefined): string | undefined {
  return message?.role === 'custom' && message.customType === TYPE ? String(message.details) : undefined;
}

/** The present task's own prompts. A compaction may have left only its summary. */
function requestIn(messages: Messages, prompts: number): string {
  const texts = messages.flatMap((message) =>
    message.role === 'user'
      ? contentText(message.content)
      : message.role === 'compactionSummary'
        ? message.summary
        : [],
  );
  return texts.slice(-prompts).join('\n\n').slice(-LONGEST_REQUEST);
}

/** The last test or build that the agent ran, unless it has edited a file since. */
function lastCheckIn(messages: Messages): GateContext['check'] {
  const runsTests = (line: string): boolean => parseCommandLine(line).invocations.some(({ argv }) => isCheck(argv));
  const calls = messages.flatMap((message) => (message.role === 'assistant' ? message.content : []));
  const last = calls.findLast(
    (part) =>
      part.type === 'toolCall' && (PI_TOOLS.write.includes(part.name) || runsTests(`${part.arguments.command}`)),
  );
  if (last?.type !== 'toolCall' || last.name !== 'bash') return undefined;
  const result = messages.findLast((message) => message.role === 'toolResult' && message.toolCallId === last.id);
  return result?.role === 'toolResult' ? { command: last.arguments.command, passed: !result.isError } : undefined;
}

/**
 * Pi waits for no handler when the agent ends, and `pi -p` then exits. It does deliver a queued follow-up first, and
 * waits for `context` before each request. So a placeholder is queued while a gate is due; when it comes up, the
 * gates run, and their result takes its place.
 */
export class Checkpoints {
  private readonly results = new Map<string, string>();
  readonly brief: GateContext = { request: '', requirements: new Map(), shown: new Map() };
  private queued = false;
  private worked = false;

  constructor(private readonly pi: ExtensionAPI) {}

  /** A check is worth another round only after the agent has done something. */
  noteWork(): void {
    this.worked = true;
  }

  /** An interruption empties Pi's queue. */
  noteEnd(): void {
    this.queued = false;
  }

  async fill(session: Session, messages: Messages, ctx: ExtensionContext): Promise<Messages> {
    const task = readSession(session.workspace.localDir, session)?.task;
    Object.assign(this.brief, { request: requestIn(messages, task?.prompts ?? 1), check: lastCheckIn(messages) });
    const reached = checkpointId(messages.at(-1));
    if (reached && !this.results.has(reached)) {
      [this.queued, this.worked] = [false, false];
      const result = await runGates(session, this.brief, ctx);
      this.results.set(reached, `Tiergate: ${result}`);
      ctx.ui.notify(`Tiergate: ${result}`);
    } else if (this.worked && !this.queued) {
      // A look at the work is costly, so it is taken once for each stretch of calls.
      this.worked = false;
      this.queued = (await dueGate(session)) !== undefined;
      if (this.queued)
        this.pi.sendMessage(
          { customType: TYPE, content: PLACEHOLDER, display: true, details: randomUUID() },
          { deliverAs: 'followUp' },
        );
    }
    return messages.map((message) => {
      const id = checkpointId(message);
      // A resumed session has lost the results.
      return id ? { ...message, content: aside(this.results.get(id) ?? PLACEHOLDER) } : message;
    }) as Messages;
  }
}
