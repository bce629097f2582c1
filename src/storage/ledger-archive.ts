import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { ARCHIVE, type LedgerStream, ledgerFiles } from './ledger.js';
import { makeLocalDir } from './workspace.js';

/** The original goes only after its copy is whole. If two gateways race, both write the same bytes. */
async function compress(file: string, archive: string, name: string): Promise<string> {
  const [draft, packed] = [join(archive, `.${name}.${process.pid}`), join(archive, `${name}.gz`)];
  try {
    await pipeline(createReadStream(file), createGzip(), createWriteStream(draft, { flush: true }));
    await rename(draft, packed);
  } finally {
    await rm(draft, { force: true });
  }
  await rm(file, { force: true });
  return packed;
}

/** Compresses the files that lie beyond a stream's newest `keepBytes`, and returns where they went. Nothing is deleted. */
export async function archiveLedger(localDir: string, stream: LedgerStream, keepBytes: number): Promise<string[]> {
  const folder = join(localDir, 'ledger');
  const archived: string[] = [];
  let newerBytes = 0;
  for (const name of ledgerFiles(folder, `${stream}-`).reverse()) {
    const file = join(folder, name);
    if (newerBytes >= keepBytes) archived.push(await compress(file, makeLocalDir(localDir, 'ledger', ARCHIVE), name));
    else newerBytes += (await stat(file)).size;
  }
  return archived;
}
