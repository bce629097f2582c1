import { writeText } from '../src/storage/write.js';

/** Writes `src/generated/<name>.js` with its type declarations. */
export function writeGenerated(name: string, code: string, declarations: string): void {
  writeText(`src/generated/${name}.js`, code, { fsync: false });
  writeText(`src/generated/${name}.d.ts`, declarations, { fsync: false });
}

export function writeGeneratedValue(name: string, exported: string, type: string, value: unknown): void {
  writeGenerated(
    name,
    `export const ${exported} = ${JSON.stringify(value)};\n`,
    `export declare const ${exported}: ${type};\n`,
  );
}
