import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeGeneratedValue } from '../generated.js';

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(entry)],
    bundle: true,
    minify: true,
    charset: 'utf8',
    target: 'es2022',
    write: false,
    logLevel: 'warning',
  });
  return outputFiles[0]?.text ?? '';
}

function sourceHash(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}

/** The page's script holds the same grader and planner as the commands do. */
export async function generate(): Promise<void> {
  const [script, style] = await Promise.all([
    bundle(import.meta.resolve('../../src/report/html/browser/main.ts')),
    bundle(import.meta.resolve('../../src/report/html/browser/style.css')),
  ]);
  const assets = { script, scriptHash: sourceHash(script), style, styleHash: sourceHash(style) };
  writeGeneratedValue('page', 'PAGE_ASSETS', "Record<'script' | 'scriptHash' | 'style' | 'styleHash', string>", assets);
}
