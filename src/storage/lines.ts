import { createReadStream } from 'node:fs';
import { type Validator, validated } from '../input/validate.js';
import { parseJson } from '../json.js';
import { InputError, type Position } from '../problems.js';
import { decodeText, fileError, MEBIBYTE, tooLarge } from './text.js';

const MAX_LINE_BYTES = 16 * MEBIBYTE;
const NEWLINE = 0x0a;

export interface Line {
  line: number;
  bytes: Buffer;
}

export interface JsonLine<Value> {
  line: number;
  value: Value;
}

export interface LineOptions {
  /** The file's bytes, if the caller reads or unpacks them itself. A chunk may overwrite the one before. */
  chunks?: AsyncIterable<Buffer> | Iterable<Buffer>;
  /** Give the start of a line that is over the limit, and go on. */
  cutLongLines?: boolean;
}

function shownName(path: string): string {
  return path === '-' ? 'stdin' : path;
}

/**
 * The lines of a file (`-` is stdin), a batch for each chunk read. They stay bytes, because `readline` would
 * replace bytes that are not UTF-8 in silence, and has no limit on a line's length.
 */
export async function* readLineBatches(path: string, options: LineOptions = {}): AsyncGenerator<Line[]> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let line = 0;
  const hold = (part: Buffer): void => {
    pendingBytes += part.length;
    if (pendingBytes <= MAX_LINE_BYTES) pending.push(part);
    else if (!options.cutLongLines) throw tooLarge({ file: shownName(path), line: line + 1 }, MAX_LINE_BYTES);
  };
  const take = (): Line => {
    const bytes = pending.length === 1 ? (pending[0] as Buffer) : Buffer.concat(pending);
    [pending, pendingBytes] = [[], 0];
    return { line: ++line, bytes };
  };
  try {
    const chunks: NonNullable<LineOptions['chunks']> =
      options.chunks ?? (path === '-' ? process.stdin : createReadStream(path));
    for await (const chunk of chunks) {
      const batch: Line[] = [];
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        hold(chunk.subarray(start, end));
        batch.push(take());
        start = end + 1;
      }
      if (batch.length > 0) yield batch;
      if (start < chunk.length) hold(Buffer.from(chunk.subarray(start)));
    }
  } catch (error) {
    throw fileError(shownName(path), error);
  }
  if (pendingBytes > 0) yield [take()];
}

function parseRow(text: string, position: Position): unknown {
  try {
    return parseJson(text, position);
  } catch (error) {
    const remedy = text.startsWith('[')
      ? `This looks like one JSON array. Write a row to a line, as "jq -c '.[]'" does.`
      : 'Each line holds one whole JSON object: no comment, code fence, trailing comma or NaN.';
    throw new InputError((error as InputError).problems.map((each) => ({ ...each, remedy: each.remedy ?? remedy })));
  }
}

/** The validated rows of a JSON Lines file. Blank lines are skipped; the first bad one throws. */
export async function* readJsonl<Value>(path: string, validator: Validator<Value>): AsyncGenerator<JsonLine<Value>> {
  const file = shownName(path);
  for await (const batch of readLineBatches(path)) {
    for (const { line, bytes } of batch) {
      const position = { file, line };
      const text = decodeText(bytes, position).trim();
      if (text) yield { line, value: validated(parseRow(text, position), validator, () => position) };
    }
  }
}
