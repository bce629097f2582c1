import { readFileSync } from 'node:fs';

export const PROJECT = '/home/me/work/project';
export const AROUND = { project: PROJECT, cwd: PROJECT, home: '/home/me', scratch: ['/tmp'] };

/** calls.txt lists calls under the kind of their strictest action. They are text, and are never run. */
export const CALLS = readFileSync(new URL('calls.txt', import.meta.url), 'utf8')
  .trim()
  .split('\n\n')
  .flatMap((section) => {
    const [heading, ...texts] = section.split('\n');
    return texts.map((text) => ({ kind: heading.slice(1, -1), text }));
  });

/** A command, or a tool's name and its arguments as JSON. */
export function callOf(text) {
  const [, tool, input] = /^(mcp__\S+) (.*)/.exec(text) ?? [];
  return tool ? { tool, input: JSON.parse(input) } : { command: text };
}

export function withDisk(files, overrides = {}) {
  const paths = Object.keys(files).map((path) => `${PROJECT}/${path}`);
  const disk = {
    read: (file) => files[file.slice(PROJECT.length + 1)],
    list: (folder) =>
      paths.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1).split('/')[0]),
    realPath: (path) => path,
    repository: () => undefined,
  };
  return { ...AROUND, disk: { ...disk, ...overrides } };
}
