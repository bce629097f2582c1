import { basename } from 'node:path';
import { parseJson } from '../json.js';
import { readLineBatches } from '../storage/lines.js';
import { neutralSession } from './neutral.js';
import type { RecordedSession } from './recording.js';

export async function* readSessions(file: string): AsyncGenerator<RecordedSession> {
  for await (const batch of readLineBatches(file)) {
    for (const { line, bytes } of batch) {
      const text = bytes.toString().trim();
      if (text) yield neutralSession(parseJson(text, { file, line }), { file, line }, `${basename(file)}:${line}`);
    }
  }
}
