import { basename, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import glob from 'fast-glob';
import { writeGenerated } from '../generated.js';

interface Schema {
  default?: unknown;
  description?: string;
  pattern?: string;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  items?: Schema;
}

/**
 * ajv writes out a schema's checks again at each use. Giving each distinct part one function makes the validators
 * several times smaller, and Node compiles only the functions that a file's keys call for.
 */
function shareParts(ajv: Ajv): (schema: Schema) => object {
  const names = new Map<string, string>();
  const referTo = ({ default: fallback, description, ...schema }: Schema): object => {
    // A description is read at run time only as the remedy for a pattern.
    const part = { ...withSharedParts(schema), ...(schema.pattern && schema.pattern !== '\\S' && { description }) };
    const key = JSON.stringify(part);
    if (!names.has(key)) {
      names.set(key, `part${names.size}`);
      ajv.addSchema(JSON.parse(key), names.get(key));
    }
    return { $ref: names.get(key), ...(fallback !== undefined && { default: fallback }) };
  };
  const eachOf = (parts: Record<string, Schema>): object =>
    Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, referTo(part)]));
  const withSharedParts = (schema: Schema): object => ({
    ...schema,
    ...(schema.properties && { properties: eachOf(schema.properties) }),
    ...(schema.patternProperties && { patternProperties: eachOf(schema.patternProperties) }),
    ...(schema.items && !Array.isArray(schema.items) && { items: referTo(schema.items) }),
  });
  return withSharedParts;
}

async function compileValidators(file: string): Promise<void> {
  const exports: Record<string, Schema> = await import(pathToFileURL(resolve(file)).href);
  const schemas = Object.entries(exports).filter(([name]) => /^[A-Z][a-z]/.test(name));
  if (schemas.length === 0) return;
  const code = { source: true, esm: true };
  const ajv = new Ajv({ allErrors: true, verbose: true, useDefaults: true, inlineRefs: false, code });
  const withSharedParts = shareParts(ajv);
  for (const [name, schema] of schemas) ajv.addSchema(withSharedParts(schema), name);
  const contents = standalone.default(ajv, Object.fromEntries(schemas.map(([name]) => [`validate${name}`, name])));
  const source = relative('src/generated', file).replaceAll('\\', '/').replace(/\.ts$/, '.js');
  const declarations = [
    "import type { Static } from 'typebox';",
    "import type { Validator } from '../input/validate.js';",
    `import type * as schemas from '${source}';`,
    ...schemas.map(([name]) => `export declare const validate${name}: Validator<Static<typeof schemas.${name}>>;`),
  ];
  // ajv's ESM output still calls `require` for its helpers; bundling removes that.
  const bundled = await build({ stdin: { contents, resolveDir: '.' }, bundle: true, format: 'esm', write: false });
  writeGenerated(basename(file, '.schema.ts'), bundled.outputFiles[0]?.text ?? '', `${declarations.join('\n')}\n`);
}

export async function generate(): Promise<void> {
  await Promise.all((await glob('src/**/*.schema.ts')).map(compileValidators));
}
