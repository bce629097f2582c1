import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { parseJson, tryParseJson } from '../json.js';
import { isObject, type Json } from '../json-fields.js';
import { InputError } from '../problems.js';
import { readLineBatches } from '../storage/lines.js';
import { MEBIBYTE, readText } from '../storage/text.js';
import { isIgnored } from './format.js';

const FIRST_CHUNK = 16 * 1024;
const LARGEST_DOCUMENT = 256 * MEBIBYTE;

export interface RowQuery {
  ignores?: RegExp;
  /** `row` is absent for a line that is not a JSON object. Return true to stop reading. */
  onRow(row: Json | undefined, line: number): unknown;
}

/** New memory for each chunk costs as much as the reading, so one buffer goes from file to file. */
let spareBuffer: Buffer | undefined;

/** Each chunk overwrites the one before. The first is small, as most files are only looked into. */
function* chunksOf(file: string): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  const buffer = spareBuffer ?? Buffer.allocUnsafe(MEBIBYTE);
  spareBuffer = undefined;
  try {
    let length = readSync(descriptor, buffer, 0, FIRST_CHUNK, null);
    for (; length > 0; length = readSync(descriptor, buffer)) yield buffer.subarray(0, length);
  } finally {
    spareBuffer = buffer;
    closeSync(descriptor);
  }
}

async function* unpack(file: string): AsyncGenerator<Buffer> {
  const { Decompress } = await import('fzstd');
  const unpacked: Buffer[] = [];
  const decoder = new Decompress((bytes) => unpacked.push(Buffer.from(bytes)));
  for (const chunk of chunksOf(file)) {
    let damaged = false;
    try {
      decoder.push(Buffer.from(chunk));
    } catch {
      damaged = true;
    }
    yield* unpacked.splice(0);
    if (damaged) throw new InputError({ file, cause: 'not valid Zstandard data' });
  }
}

/** Reads a file of one JSON object a line, plain or compressed. A file that is one indented object is one row. */
export async function readRows(file: string, { ignores, onRow }: RowQuery): Promise<void> {
  const chunks = /\.zstd?$/i.test(file) ? unpack(file) : chunksOf(file);
  for await (const batch of readLineBatches(file, { chunks, cutLongLines: true })) {
    for (const { line, bytes } of batch) {
      if (isIgnored({ ignores }, bytes)) continue;
      const text = bytes.toString().trim();
      if (line === 1 && text === '{') return void onRow(parseJson(readText(file, LARGEST_DOCUMENT), { file }), line);
      const row = text && isUtf8(bytes) && tryParseJson(text);
      if (text && onRow(isObject(row) ? row : undefined, line)) return;
    }
  }
}
