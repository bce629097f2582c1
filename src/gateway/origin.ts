import { hash } from 'node:crypto';
import type { CallPurpose } from '../hosts/call-marks.js';
import { type Headers, headerOf } from './client.js';
import type { HostMarks } from './host-marks.js';

const LONGEST_ID = 200;

/** Where a call says that it comes from. */
export interface CallOrigin {
  /** From `x-tiergate-task`. */
  namedTask?: string;
  /** The id of the host's session. */
  session?: string;
  /** The hosts that may have sent it. */
  senders: string[];
  purpose?: CallPurpose;
}

export function digest(text: string): string {
  return `h-${hash('sha256', text).slice(0, 20)}`;
}

export function boundedId(id: string | undefined): string | undefined {
  return id && id.length > LONGEST_ID ? digest(id) : id || undefined;
}

/** Node gives a header one byte to a character, and an id may be UTF-8. */
function idIn(headers: Headers, name: string | undefined): string | undefined {
  const value = name && headerOf(headers, name);
  return boundedId(value && Buffer.from(value, 'latin1').toString());
}

export function readOrigin(headers: Headers, system: string, marks: HostMarks): CallOrigin {
  const sessionHeader = marks.sessionHeaders.find((name) => headers[name]);
  return {
    namedTask: idIn(headers, 'x-tiergate-task'),
    session: idIn(headers, sessionHeader),
    senders: marks.sendersOf(headers),
    purpose: marks.purposeOf(headers, system),
  };
}
