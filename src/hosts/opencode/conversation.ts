import { aside } from '../../aside.js';
import type { Session } from '../../guard/session/session.js';
import { LeadGear } from '../plugins/gears.js';
import type { ModelRef, OpenCodeClient, Part, StoredMessage, UserMessage } from './api.js';

/** Marks a part that the guard has added. Its value is the session's id, by which a fork tells where it came from. */
const MARK = 'tiergate';

export function isOwnPart({ metadata }: Part): boolean {
  return metadata?.[MARK] !== undefined;
}

/** The session in which the guard last added to these messages. */
export function lastGuardedIn(messages: readonly StoredMessage[]): string | undefined {
  return messages.flatMap(({ parts }) => parts).findLast(isOwnPart)?.metadata?.[MARK] as string | undefined;
}

/** A part that follows those of a prompt, for the model alone. Parts are kept in the order of their ids. */
export function partAfter({ id, sessionID, messageID }: Part, text: string): Part {
  const metadata = { [MARK]: sessionID };
  return { id: `${id}t`, sessionID, messageID, type: 'text', text: aside(text), synthetic: true, metadata };
}

/** What the plugin keeps of one session of OpenCode. */
export class Conversation {
  readonly gear = new LeadGear();
  /** The last prompt, with the model that OpenCode offered for it. */
  prompt?: UserMessage;
  /** The model that the next request will use. */
  model?: ModelRef;
  /** The model of the first turn. The terminal interface selects it as it opens the new session. */
  firstModel?: ModelRef;
  /** The agent's last words in the present turn. */
  said?: string;
  /** Rules that changed in the middle of a turn. The agent gets them with its next tool result. */
  news?: string;
  /** The guard has yet to hear of the end of the present turn. */
  working = false;
  /** The name of the error that has ended it. */
  error?: string;
  /** What the model is given for each added message that has held a finish. */
  readonly held = new Map<string, string>();

  constructor(
    private readonly client: OpenCodeClient,
    readonly id: string,
    readonly session: Session,
  ) {}

  /**
   * Adds a user message. OpenCode ends a turn only when the last one has been answered, and takes the model from it.
   * So this is how a plugin makes it go on, or changes its model in the middle of a turn. Unless `answered`, the
   * message starts no turn, and the model is not given it.
   */
  async add(text: string, answered = false): Promise<void> {
    const { agent, system, format, tools } = this.prompt ?? {};
    const part = { type: 'text', text, synthetic: true, ignored: !answered, metadata: { [MARK]: this.id } };
    const { variant, ...model } = this.model ?? {};
    const body = { agent, system, format, tools, model, variant, noReply: !answered, parts: [part] };
    await this.client.session[answered ? 'promptAsync' : 'prompt']({ path: { id: this.id }, body, throwOnError: true });
  }
}
