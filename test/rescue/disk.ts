import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';

/** Every file and folder with its mode and bytes, read without git. */
export function diskState(root, folder = '') {
  const names = readdirSync(join(root, folder)).filter((name) => !['.git', '.tiergate'].includes(name));
  return Object.assign(
    {},
    ...names.map((name) => {
      const path = join(folder, name);
      const stats = lstatSync(join(root, path));
      if (stats.isSymbolicLink()) return { [path]: `-> ${readlinkSync(join(root, path))}` };
      const mode = (stats.mode & 0o7777).toString(8);
      if (stats.isDirectory()) return { [path]: mode, ...diskState(root, path) };
      return { [path]: `${mode} ${readFileSync(join(root, path), 'latin1')}` };
    }),
  );
}

const content = fc.oneof(
  fc.constantFrom('', '1\n', '1\r\n2\n', '$Id: x $\nOUTPUT\n', '\ufeffa\r'),
  fc.uint8Array({ maxLength: 20 }),
);
const file = fc.oneof(
  { weight: 4, arbitrary: fc.record({ content, mode: fc.constantFrom(0o644, 0o600, 0o755, 0o750, 0o444, 0o664) }) },
  { weight: 1, arbitrary: fc.record({ link: fc.constantFrom('a', '../none', '/none') }) },
);

/** Files with awkward names, bytes and modes. */
export const layouts = fc
  .dictionary(fc.constantFrom('a', 'a/b', 'a/b/c', 'a/新 d', '*', '-x', 'line\n"end\\', 'z.txt'), file, { minKeys: 1 })
  .map((files) =>
    Object.entries(files).filter(([path]) => !Object.keys(files).some((each) => each.startsWith(`${path}/`))),
  );

export function writeLayout(root, layout) {
  for (const [name, { link, content, mode }] of layout) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o750 });
    if (link) symlinkSync(link, path);
    else {
      writeFileSync(path, content);
      chmodSync(path, mode);
    }
  }
}

/** Settings under which git changes what it stores and what it checks out. */
export function convertEverything(root) {
  const config = '[core]\nautocrlf = true\nsafecrlf = false\n[filter "strip"]\nclean = sed /OUTPUT/d\nsmudge = cat\n';
  writeFileSync(join(root, '.git/config'), config, { flag: 'a' });
  mkdirSync(join(root, '.git/info'), { recursive: true });
  writeFileSync(join(root, '.git/info/attributes'), '* filter=strip ident\n');
}
