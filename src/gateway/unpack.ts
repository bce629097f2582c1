import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import { Refused } from './client.js';
import { requestTooLarge } from './refusals.js';

/** The largest window that RFC 9659 lets a sender use. */
const ZSTD_WINDOW_BYTES = 8 * 1024 * 1024;
/** The decoder moves its whole window for each block, so their number is bounded too. A full block is 128 KiB. */
const LEAST_MEAN_BLOCK_BYTES = 16 * 1024;

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

/** Node 20 has no zstd of its own. */
const unzstd: Decoder = async (bytes, { maxOutputLength }) => {
  const { Decompress } = await import('fzstd');
  const blocks: Buffer[] = [];
  let size = 0;
  const decoder = new Decompress((block) => {
    const window = (decoder as unknown as { s: { w?: Uint8Array } }).s?.w?.length ?? 0;
    size += block.length;
    const tooMany = blocks.push(Buffer.from(block)) > maxOutputLength / LEAST_MEAN_BLOCK_BYTES;
    if (size > maxOutputLength || tooMany || window > ZSTD_WINDOW_BYTES) throw new RangeError('too large');
  });
  decoder.push(bytes, true);
  return Buffer.concat(blocks);
};

const DECODERS = new Map<string, Decoder>([
  ['gzip', promisify(gunzip)],
  ['x-gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
  ['zstd', unzstd],
]);

/** The body of a request that has a `content-encoding`. Unpacking stops at the limit, however far it would go on. */
export async function unpack(body: Buffer, header: string, maxBytes: number): Promise<Buffer> {
  const encoding = header.trim().toLowerCase();
  if (encoding === 'identity') return body;
  const decode = DECODERS.get(encoding);
  if (!decode) {
    const message = 'Send the request body uncompressed, or with one of gzip, deflate, br and zstd.';
    throw new Refused({ status: 415, code: 'invalid_request', message });
  }
  try {
    return await decode(body, { maxOutputLength: maxBytes });
  } catch (error) {
    if (error instanceof RangeError) throw new Refused(requestTooLarge(maxBytes));
    throw new Refused({ status: 400, code: 'invalid_request', message: `The request body is not valid ${encoding}.` });
  }
}
