import type { CallMarks, CallPurpose } from '../hosts/call-marks.js';
import { HOSTS } from '../hosts/registry.js';
import { type Headers, headerOf } from './client.js';
import { UserWords } from './user-words.js';

/** Many clients that are no host of ours send one of these. */
const COMMON_SESSION_HEADERS = ['session_id', 'session-id', 'x-session-id', 'x-session-affinity', 'conversation_id'];

/** The marks that all the hosts put on their model calls. */
export class HostMarks {
  readonly userWords: UserWords;
  readonly sessionHeaders: string[];
  readonly relayedHeaders: string[];
  readonly #sidePrompts: string[];

  constructor(private readonly hosts: readonly (CallMarks & { id: string })[]) {
    this.userWords = new UserWords(hosts);
    const own = hosts.flatMap(({ sessionHeaders = [] }) => sessionHeaders);
    this.sessionHeaders = [...new Set([...own, ...COMMON_SESSION_HEADERS])];
    this.relayedHeaders = hosts.flatMap(({ relayedHeaders = [] }) => relayedHeaders);
    this.#sidePrompts = hosts.flatMap(({ sidePrompts = [] }) => sidePrompts);
  }

  purposeOf(headers: Headers, system: string): CallPurpose | undefined {
    if (this.#sidePrompts.some((opening) => system.startsWith(opening))) return 'side';
    const header = (name: string): string | undefined => headerOf(headers, name);
    for (const host of this.hosts) {
      const purpose = host.purposeOf?.(header);
      if (purpose) return purpose;
    }
    return undefined;
  }

  /** The ids of the hosts that may have sent a call with these headers. */
  sendersOf(headers: Headers): string[] {
    const agent = headerOf(headers, 'user-agent') ?? '';
    const sent = ({ sessionHeaders, userAgent }: CallMarks): boolean | undefined =>
      sessionHeaders?.some((name) => headers[name]) || (userAgent !== undefined && agent.startsWith(userAgent));
    return this.hosts.filter(sent).map(({ id }) => id);
  }
}

export async function loadHostMarks(): Promise<HostMarks> {
  return new HostMarks(await Promise.all(HOSTS.map(async ({ id, callMarks }) => ({ id, ...(await callMarks?.()) }))));
}
