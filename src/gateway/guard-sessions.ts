import { LRUCache } from 'lru-cache';
import { listSessions, readSession, type SessionKey } from '../guard/session/store.js';
import { hashOf } from '../policy/hash.js';
import type { Tier } from '../tiers.js';
import type { ModelRequest } from './request.js';

/** The guard hears a prompt just before the model does, unless a person is asked something in between. */
const RECENT_MS = 10 * 60_000;
const MOST_CONVERSATIONS = 1000;

/** The task that the guard is holding in a conversation. */
export interface GuardTask {
  id: string;
  tier: Tier;
  /** A person lowered it, so the words of its prompts no longer decide. */
  lowered: boolean;
  /** The guard only watches, so it keeps no budget. */
  watch: boolean;
}

/** Finds the guard's task for a model call. Only the guard can tell where one task of a conversation ends. */
export class GuardSessions {
  /** For hosts that send no session id: the session that was found by a prompt, and the prompt last looked for. */
  readonly #found = new LRUCache<string, { prompt: number; key?: SessionKey }>({ max: MOST_CONVERSATIONS });

  constructor(
    private readonly localDir: string,
    private readonly onUnreadable: (cause: string) => void,
  ) {}

  /** A call whose session cannot be read is routed as if no guard held it, which never gives a lower tier than its words. */
  taskOf(request: ModelRequest): GuardTask | undefined {
    try {
      return this.#find(request);
    } catch (error) {
      this.onUnreadable((error as Error).message);
      return undefined;
    }
  }

  #find(request: ModelRequest): GuardTask | undefined {
    const { senders, session, namedTask } = request.origin;
    if (namedTask || senders.length === 0) return undefined;
    const keys = session ? senders.map((host) => ({ host, session })) : [this.#byPrompt(request)];
    for (const key of keys) {
      const stored = key && readSession(this.localDir, key);
      if (!stored) continue;
      const { id, tier, excused } = stored.task;
      return { id, tier, lowered: (excused?.expires ?? 0) > Date.now(), watch: stored.watch === true };
    }
    return undefined;
  }

  /** A follow-up begins no task, so it keeps the session of the prompt before it. A prompt in two sessions names none. */
  #byPrompt({ origin, conversation, conversationId, turns, prompt }: ModelRequest): SessionKey | undefined {
    // Two conversations that open alike have one id, so what was found for the first must not pass to the second.
    const earlier = conversation.hasReplies ? this.#found.get(conversationId) : undefined;
    if (earlier?.prompt === prompt) return earlier.key;
    const request = hashOf(turns.at(-1) ?? '');
    const [match, rival] = listSessions(this.localDir, Date.now() - RECENT_MS).filter(
      ({ host, task }) => origin.senders.includes(host) && task.request === request,
    );
    const key = match && !rival ? { host: match.host, session: match.session } : earlier?.key;
    this.#found.set(conversationId, { prompt, key });
    return key;
  }
}
