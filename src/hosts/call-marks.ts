/**
 * - `member`: a member of the lead's team makes the call. It has a gear of its own.
 * - `side`: the host makes it for itself, as for a title. None of its text is the user's.
 * - `compaction`: the lead's conversation, with the host's request for a summary as its last message.
 */
export type CallPurpose = 'member' | 'side' | 'compaction';

/** How the gateway tells a host's own text and calls from the user's. */
export interface CallMarks {
  /** The headers that hold the session id which the host also gives the guard. */
  sessionHeaders?: string[];
  /** How its `user-agent` begins. A host that sends no session id is matched to its guarded task by the prompt. */
  userAgent?: string;
  /** The headers that its provider must get, as patterns for the starts of their names. */
  relayedHeaders?: string[];
  /** The tags around text that it puts into user messages. */
  tags?: string[];
  /** How the user messages begin that it writes whole. */
  messages?: string[];
  /** How its summary of a compacted conversation begins. */
  summaries?: string[];
  /** A line that it puts before words which may be the user's. */
  heading?: RegExp;
  /** How the system prompts of its side calls begin. */
  sidePrompts?: string[];
  purposeOf?(header: (name: string) => string | undefined): CallPurpose | undefined;
}
