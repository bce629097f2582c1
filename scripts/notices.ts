import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

/** Their code or data reaches the bundle through `src/generated`. */
const GENERATED_FROM = ['node_modules/ajv', 'node_modules/fast-deep-equal', 'node_modules/opencc-js'];

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && /licen[cs]e|notice/i.test(entry.name),
  );
  const texts = files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Ships the licence of each library that is bundled. */
export const thirdPartyNotices: Plugin = {
  name: 'third-party-notices',
  generateBundle() {
    const bundled = [...this.getModuleIds()].flatMap(
      (id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [],
    );
    const notices = new Set([...new Set([...bundled, ...GENERATED_FROM])].map(noticeOf));
    const source = `${[...notices].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
    this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.txt', source });
  },
};
