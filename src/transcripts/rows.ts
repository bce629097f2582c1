import { createReadStream } from 'node:fs';
import { parseJson, tryParseJson } from '../json.js';
import { isObject, type Json } from '../json-fields.js';
import { InputError } from '../problems.js';
import { readLineBatches } from '../storage/lines.js';
import { MEBIBYTE, readText } from '../storage/text.js';
import { isIgnored } from './format.js';

const LARGEST_DOCUMENT = 256 * MEBIBYTE;

export interface RowQuery {
  ignores?: RegExp;
  /** `row` is absent for a line that is not a JSON object. Return true to stop reading. */
  onRow(row: Json | undefined, line: number): unknown;
}

async function* unpack(file: string): AsyncGenerator<Buffer> {
  const { Decompress } = await import('fzstd');
  const unpacked: Buffer[] = [];
  const decoder = new Decompress((bytes) => unpacked.push(Buffer.from(bytes)));
  for await (const chunk of createReadStream(file)) {
    let damaged = false;
    try {
      decoder.push(chunk);
    } catch {
      damaged = true;
    }
    yield* unpacked.splice(0);
    if (damaged) throw new InputError({ file, cause: 'not valid Zstandard data' });
  }
}

/** Reads a file of one JSON object a line, plain or compressed. A file that is one indented object is one row. */
export async function readRows(file: string, { ignores, onRow }: RowQuery): Promise<void> {
  const chunks = /\.zstd?$/i.test(file) ? unpack(file) : undefined;
  for await (const batch of readLineBatches(file, { chunks, cutLongLines: true })) {
    for (const { line, bytes } of batch) {
      if (isIgnored({ ignores }, bytes)) continue;
      const text = bytes.toString().trim();
      if (line === 1 && text === '{') return void onRow(parseJson(readText(file, LARGEST_DOCUMENT), { file }), line);
      const row = text && tryParseJson(text);
      if (text && onRow(isObject(row) ? row : undefined, line)) return;
    }
  }
}
