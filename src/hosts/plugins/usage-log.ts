import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Session } from '../../guard/session/session.js';
import { fingerprint } from '../../recovery/hash.js';
import { removeLink } from '../../storage/links.js';
import { makeLocalDir } from '../../storage/workspace.js';
import type { TranscriptFormat } from '../../transcripts/format.js';
import { transcriptMeter } from '../../transcripts/meter.js';

const FOLDER = 'transcripts';

/**
 * Some hosts keep their sessions in a database or compressed. Their plugins copy each response's token counts, with no
 * text, to a file in the host's own format. The budget and `runs` then read it like any other transcript.
 */
export function withUsageLog(session: Session, format: TranscriptFormat): Session {
  const transcript = join(session.workspace.localDir, FOLDER, `${session.host}-${fingerprint(session.session)}.jsonl`);
  return { ...session, transcript, meter: transcriptMeter(transcript, async () => format) };
}

export function logUsage({ workspace, transcript }: Session, row: object): void {
  if (!transcript) return;
  const file = join(makeLocalDir(workspace.localDir, FOLDER), basename(transcript));
  removeLink(file);
  appendFileSync(file, `${JSON.stringify(row)}\n`);
}
