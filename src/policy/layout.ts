export const POLICY_FOLDERS = ['orchestration', 'domains', 'roles', 'suites'] as const;

const LAYOUT = {
  levels: /^orchestration\/levels\.ya?ml$/i,
  baseline: /^orchestration\/baseline\.ya?ml$/i,
  models: /^orchestration\/models\.ya?ml$/i,
  // The built-in packs are compiled into the package; only this repository holds their source.
  vocabulary: /^orchestration\/vocabulary\/(?!builtin\/).+\.ya?ml$/is,
  cases: /^orchestration\/cases\/.+\.ya?ml$/is,
  strategies: /^orchestration\/strategies\/.+\.ya?ml$/is,
  domains: /^domains\/.+\.ya?ml$/is,
  roles: /^roles\/.+\.ya?ml$/is,
  suites: /^suites\/.+\.ya?ml$/is,
};

export type FileKind = keyof typeof LAYOUT;
const FILE_KINDS = Object.keys(LAYOUT) as FileKind[];

/** What a path under the policy root holds, if it is part of the policy. Editors' hidden files are not. */
export function kindOfFile(path: string): FileKind | undefined {
  return path.includes('/.') ? undefined : FILE_KINDS.find((kind) => LAYOUT[kind].test(path));
}

const NEAR_MISSES: [RegExp, string][] = [
  [/^orchestration\/model\.ya?ml$/i, 'orchestration/models.yaml'],
  [/^orchestration\/vocab(?!ulary\/)[a-z]*(\/[^.].*)?\.ya?ml$/i, 'orchestration/vocabulary/'],
  [/^orchestration\/(case(\/[^.].*|s)?)\.ya?ml$/i, 'orchestration/cases/'],
];

/** A misspelt `.yaml`, or one to which an editor added an ending and then hid it. */
const WRONG_YAML = /\.(?:ya?ml(?:\.(?:txt|json)|[\s.]+)|ymal|yalm|yam|yamll|yal|ym)$/i;
/** Only here is JSON surely meant as policy. Other folders may hold a project's own files. */
const JSON_RULES = /(?<=^orchestration\/(?:vocabulary|cases)\/[^/]+)\.json$/i;

/** Where a file belongs that was meant for the policy. Left where it is, its rules would be missed in silence. */
export function intendedPlace(path: string): string | undefined {
  const ending = kindOfFile(path) ? undefined : [WRONG_YAML, JSON_RULES].find((each) => each.test(path));
  const meant = ending && path.replace(ending, '.yaml');
  if (meant && kindOfFile(meant)) return meant;
  return NEAR_MISSES.find(([pattern]) => pattern.test(path))?.[1];
}
