import { isUtf8 } from 'node:buffer';

// A file's name is any bytes. Those of a name that is not UTF-8 are held as lone surrogates, so that none is lost.

export function nameOf(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : String.fromCharCode(...[...bytes].map((n) => (n < 128 ? n : 0xdc00 + n)));
}

function bytesOf(name: string): Buffer {
  return Buffer.from(name, /\p{Cs}/u.test(name) ? 'latin1' : 'utf8');
}

/** Where a path of git's lies on the disk. */
export function onDisk(folder: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);
}

/** The records that git prints with `-z`. */
export function splitRecords(output: Buffer): string[] {
  const records = output.toString('latin1').split('\0').slice(0, -1);
  return records.map((record) => nameOf(Buffer.from(record, 'latin1')));
}

/** The records that git reads with `-z`. */
export function joinRecords(records: readonly string[]): Buffer {
  return Buffer.concat(records.map((record) => bytesOf(`${record}\0`)));
}

/** The folders that a path of git's lies in, outermost first. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
