import { basename, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import glob from 'fast-glob';
import { writeGenerated } from '../generated.js';

async function compileValidators(file: string): Promise<void> {
  const exports: Record<string, unknown> = await import(pathToFileURL(resolve(file)).href);
  const schemas = Object.entries(exports).filter(([name]) => /^[A-Z][a-z]/.test(name));
  const ajv = new Ajv({ allErrors: true, verbose: true, useDefaults: true, code: { source: true, esm: true } });
  for (const [name, schema] of schemas) ajv.addSchema(schema as object, name);
  const contents = standalone.default(ajv, Object.fromEntries(schemas.map(([name]) => [`validate${name}`, name])));
  // ajv's ESM output still calls `require` for its helpers; bundling removes that.
  const bundled = await build({ stdin: { contents, resolveDir: '.' }, bundle: true, format: 'esm', write: false });
  const source = relative('src/generated', file).replaceAll('\\', '/').replace(/\.ts$/, '.js');
  const declarations = [
    "import type { Static } from 'typebox';",
    "import type { Validator } from '../policy/validate.js';",
    `import type * as schemas from '${source}';`,
    ...schemas.map(([name]) => `export declare const validate${name}: Validator<Static<typeof schemas.${name}>>;`),
  ];
  writeGenerated(basename(file, '.schema.ts'), bundled.outputFiles[0]?.text ?? '', `${declarations.join('\n')}\n`);
}

export async function generate(): Promise<void> {
  await Promise.all((await glob('src/**/*.schema.ts')).map(compileValidators));
}
