/** Stands for the top of the repository, as `git rev-parse --show-toplevel` gives it. */
export const PROJECT_TOP = '$PROJECT_TOP';
/** Stands for words that only running the line would tell. */
export const UNKNOWN = '$(…)';

const ANCHOR = /^(?:\/|[a-z]:(?:\/|$)|[~$%`][^/]*\/?)/i;
const LONGEST_PATH = 4096;

/** Whether the path starts from the root, a drive, the home folder or a variable. */
export function isAnchored(path: string): boolean {
  return ANCHOR.test(path);
}

/** Where `path` leads from `folder`, with no `.` and no needless `..`. The folder that a line starts in is `''`. */
export function inFolder(folder: string, path: string): string {
  const whole = folder === '' || isAnchored(path) ? path : `${folder}/${path}`;
  if (whole.length > LONGEST_PATH) return UNKNOWN;
  const anchor = ANCHOR.exec(whole)?.[0] ?? '';
  const isRoot = /^(\/|[a-z]:\/?)$/i.test(anchor);
  const segments: string[] = [];
  for (const segment of whole.slice(anchor.length).split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (!isRoot) segments.push(segment);
  }
  return anchor + segments.join('/');
}
