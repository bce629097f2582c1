import { inFolder } from './paths.js';
import { positionalsOf, programOf, valuesOf } from './words.js';

/** The project's files, by paths from the folder that the line starts in. */
export interface ProjectFiles {
  read(file: string): string | undefined;
  list(folder: string): string[];
}

/** The named tasks that a runner such as npm, turbo or make is asked for. */
export interface TaskRun {
  names: string[];
  /** What reaches the task. npm keeps every option before `--` for itself. */
  args: string[];
  source: 'package' | 'make' | 'just' | 'other';
  /** The packages of a monorepo that it runs in; `*` is all. */
  packages: string[];
  folder: string;
}

export interface TaskBody {
  name: string;
  line: string;
  folder: string;
}

const PACKAGE_OPTION = /^(--filter|-F|--workspace|--scope)$/;
const FOLDER_OPTION = /^(-C|--dir|--directory|--cwd|--prefix)$/;
const VALUED = /^(--filter|-F|--workspace|--scope|-C|--dir|--directory|--cwd|--prefix|-f|--file|-t|--target)$/;
const MANAGER_COMMAND =
  /^(add|install|i|ci|remove|rm|uninstall|update|up|upgrade|link|unlink|prune|store|cache|config|publish|unpublish|npm|pm|create|init|dlx|exec|why|list|ls|info|view|version|pack|audit|outdated|set)$/;
const MAKEFILES = { make: ['GNUmakefile', 'Makefile', 'makefile'], just: ['justfile', 'Justfile'] };
const MOST_PACKAGES = 200;
const MOST_TARGETS = 50;

function packageRun(program: string, args: readonly string[]): Pick<TaskRun, 'names' | 'args' | 'packages'> {
  const words = positionalsOf(args, program === 'npm' ? new RegExp(`${VALUED.source}|^-w$`) : VALUED);
  const packages = valuesOf(args, program === 'npm' ? /^(-w|--workspace)$/ : PACKAGE_OPTION);
  if (words[0] === 'workspace') packages.push(...words.splice(0, 2).slice(1));
  if (words[0] === 'workspaces') words.splice(0, words[1] === 'foreach' ? 2 : 1);
  if (args.some((word) => /^(-r|--recursive|--workspaces|workspaces)$/.test(word))) packages.push('*');
  const [first = '', second] = words;
  const runsByName = program === 'npm' ? /^(test|start|stop|restart)$/.test(first) : !MANAGER_COMMAND.test(first);
  const name = /^run(-script)?$/.test(first) ? second : runsByName ? first : undefined;
  if (!name) return { names: [], args: [], packages };
  const rest = args.slice(args.indexOf(name) + 1);
  const dashes = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const passed = rest.filter((word, at) => at !== dashes && (program !== 'npm' || at > dashes || word[0] !== '-'));
  return { names: [name], args: passed, packages };
}

export function taskRunOf(argv: readonly string[]): TaskRun | undefined {
  const program = programOf(argv);
  const args = argv.slice(1);
  const run = (source: TaskRun['source'], names: string[], packages: string[] = []): TaskRun => {
    const [folder = ''] = valuesOf(args, FOLDER_OPTION);
    return { source, names, args: [], packages, folder };
  };
  const words = (): string[] =>
    positionalsOf(args.includes('--') ? args.slice(0, args.indexOf('--')) : args, VALUED).filter(
      (word) => !/=|^(run|run-many|affected|\d+)$/.test(word),
    );
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) {
    const found = packageRun(program, args);
    return found.names.length > 0 ? { ...run('package', []), ...found } : undefined;
  }
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) return run('package', words());
  if (program === 'turbo' || (program === 'lerna' && args[0] === 'run')) {
    const named = valuesOf(args, PACKAGE_OPTION);
    return args[0] === 'prune' ? undefined : run('package', words(), named.length > 0 ? named : ['*']);
  }
  if (program === 'nx') return run('other', [...words().slice(0, 1), ...valuesOf(args, /^(-t|--targets?)$/)]);
  if (/^g?make$/.test(program)) return run('make', words());
  if (program === 'just') return run('just', words());
  const isOther =
    /^(task|rake|mage|invoke|poe)$/.test(program) || /^(deno task|mise run|composer run)/.test(argv.join(' '));
  return isOther ? run('other', words()) : undefined;
}

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

function manifestIn(files: ProjectFiles, folder: string): Manifest | undefined {
  const text = files.read(inFolder(folder, 'package.json'));
  try {
    return text === undefined ? undefined : (JSON.parse(text) ?? {});
  } catch {
    // The runner cannot read it either, and so runs nothing.
    return {};
  }
}

function packageFolders(files: ProjectFiles, top: string, { workspaces }: Manifest): string[] {
  const listed = files.read(inFolder(top, 'pnpm-workspace.yaml'))?.match(/(?<=^\s*- *["']?)[\w./*-]+/gm);
  const globs = listed ?? (Array.isArray(workspaces) ? workspaces : workspaces?.packages) ?? [];
  return globs
    .flatMap((glob) => {
      const folder = inFolder(top, String(glob).replace(/\/?\*.*/, ''));
      return String(glob).includes('*') ? files.list(folder).map((name) => inFolder(folder, name)) : folder;
    })
    .slice(0, MOST_PACKAGES);
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

function packageBodies(files: ProjectFiles, start: string, { names, args, packages }: TaskRun): TaskBody[] {
  const top = ['', '..', '../..', '../../..'].map((up) => inFolder(start, up)).find((each) => manifestIn(files, each));
  if (top === undefined) return [];
  const folders = packages.length > 0 ? packageFolders(files, top, manifestIn(files, top) ?? {}) : [top];
  return folders.flatMap((folder) => {
    const { name: packageName, scripts } = manifestIn(files, folder) ?? {};
    const isChosen = (filter: string): boolean =>
      filter.includes('*') || [packageName, folder].some((each) => `/${each}`.endsWith(`/${inFolder('', filter)}`));
    if (packages.length > 0 && !packages.some(isChosen)) return [];
    return names
      .flatMap((name) => (typeof scripts?.[name] === 'string' ? [`pre${name}`, name, `post${name}`] : []))
      .flatMap((name) => {
        const line = scripts?.[name];
        const rest = names.includes(name) ? args.map(quoted) : [];
        return typeof line === 'string' ? { name, line: [line, ...rest].join(' '), folder } : [];
      });
  });
}

/** The recipes of the targets and of what they depend on. Make and just write them alike. */
function recipeBodies(source: string, folder: string, names: readonly string[]): TaskBody[] {
  const text = source.replace(/\r/g, '').replace(/\\\n\s*/g, ' ');
  const variables = new Map([...text.matchAll(/^(\w+) *[:?]?= *(.*)/gm)].map(([, name, value]) => [name, value]));
  variables.set('MAKE', 'make').set('CURDIR', '$PWD');
  const fill = (line: string): string =>
    line.replace(/(?<!\$)\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}/g, (_, made, just) => {
      return variables.get(made ?? just) ?? `\${${made ?? just}}`;
    });
  const rules = [...text.matchAll(/^(\w[^:=\n]*)::?(?!=)(.*)((?:\n+[\t ].*)*)/gm)];
  const wanted = new Set(names.length > 0 ? names : rules[0]?.[1]?.split(' ').slice(0, 1));
  const bodies: TaskBody[] = [];
  for (const name of wanted) {
    for (const [, , needs = '', recipe = ''] of rules.filter(([, targets]) => targets?.split(' ').includes(name))) {
      for (const need of needs.replace(/#.*/, '').split(/\s+/)) if (wanted.size < MOST_TARGETS) wanted.add(need);
      const lines = recipe.split('\n').map((line) => fill(fill(line.replace(/^\s*[@+-]*/, ''))).replaceAll('$$', '$'));
      bodies.push(...lines.filter(Boolean).map((line) => ({ name, line, folder })));
    }
  }
  return bodies;
}

/** The shell lines that the project gives these tasks. */
export function bodiesOf(run: TaskRun, start: string, files: ProjectFiles): TaskBody[] {
  const folder = inFolder(start, run.folder);
  if (run.source === 'other') return [];
  if (run.source === 'package') return packageBodies(files, folder, run);
  for (const name of MAKEFILES[run.source]) {
    const text = files.read(inFolder(folder, name));
    if (text !== undefined) return recipeBodies(text, folder, run.names);
  }
  return [];
}
