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

export interface Row<Value> {
  line: number;
  value: Value;
}

function shownName(path: string): string {
  return path === '-' ? 'stdin' : path;
}

/**
 * The lines of a file (`-` is stdin), a batch for each chunk read. They stay bytes, because `readline` would
 * replace bytes that are not UTF-8 in silence, and has no limit on a line's length.
 */
export async function* readLineBatches(path: string): AsyncGenerator<Line[]> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let line = 0;
  const checkLength = (bytes: number): void => {
    if (bytes > MAX_LINE_BYTES) throw tooLarge({ file: shownName(path), line: line + 1 }, MAX_LINE_BYTES);
  };
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      const batch: Line[] = [];
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        const tail = chunk.subarray(start, end);
        checkLength(pendingBytes + tail.length);
        batch.push({ line: ++line, bytes: pendingBytes > 0 ? Buffer.concat([...pending, tail]) : tail });
        [pending, pendingBytes, start] = [[], 0, end + 1];
      }
      if (batch.length > 0) yield batch;
      pending.push(chunk.subarray(start));
      pendingBytes += chunk.length - start;
      checkLength(pendingBytes);
    }
  } catch (error) {
    throw fileError(shownName(path), error);
  }
  if (pendingBytes > 0) yield [{ line: line + 1, bytes: Buffer.concat(pending) }];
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
export async function* readJsonl<Value>(path: string, validator: Validator<Value>): AsyncGenerator<Row<Value>> {
  const file = shownName(path);
  for await (const batch of readLineBatches(path)) {
    for (const { line, bytes } of batch) {
      const position = { file, line };
      const text = decodeText(bytes, position).trim();
      if (text) yield { line, value: validated(parseRow(text, position), validator, () => position) };
    }
  }
}
