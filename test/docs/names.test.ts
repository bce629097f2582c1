import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { REPO } from '../support/cli.js';

test('no exported type name is defined twice', () => {
  const files = glob.sync('src/**/*.ts', { cwd: REPO, ignore: ['src/generated'] });
  const names = files.flatMap(
    (file) => readFileSync(join(REPO, file), 'utf8').match(/(?<=^export (?:interface|type|class) )\w+/gm) ?? [],
  );
  expect(names).toContain('Grade');
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
