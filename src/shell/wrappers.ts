import { UNKNOWN } from './paths.js';
import { type Feed, foundBy } from './pipes.js';
import { programOf, valuesOf } from './words.js';

/** How to find the command that a wrapper runs. */
interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: string;
  /** How many words of its own, such as a host or a duration, precede the command. */
  operands?: number;
  /** It hands the rest to a shell as one line. */
  joins?: boolean;
  /** It runs the command on another machine or in a container. */
  remote?: boolean;
}

const PACKAGE_RUNNER: Wrapper = {
  valued: '-p --package --from --with --python --project --filter -F -w --workspace -C --dir --cwd --prefix --env-file',
};
const CONTAINER: Wrapper = {
  valued:
    '-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --platform -f --file --profile --project-name --context -H --mount',
  operands: 1,
  remote: true,
};
const WITH_SECRETS: Wrapper = { valued: '-e --environment --env -s --service -p --project -c --config --env-file' };

const WRAPPERS = new Map<string, Wrapper>([
  ['sudo', { valued: '-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U' }],
  ['doas', { valued: '-u -C' }],
  ['env', { valued: '-u --unset -C --chdir' }],
  ['nice', { valued: '-n' }],
  ['ionice', { valued: '-c -n' }],
  ['time', { valued: '-f -o' }],
  ['exec', { valued: '-a' }],
  ['stdbuf', { valued: '-i -o -e' }],
  ['timeout', { valued: '-s --signal -k --kill-after', operands: 1 }],
  ['flock', { valued: '-w -E', operands: 1 }],
  ['watch', { valued: '-n --interval', joins: true }],
  ['sshpass', { valued: '-p -f' }],
  ['wsl', { valued: '-d --distribution -u --user --unregister' }],
  ['ssh', { valued: '-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W', operands: 1, joins: true, remote: true }],
  ['heroku run', { valued: '-a --app -r --remote', joins: true, remote: true }],
  ['conda run', { valued: '-n --name -p --prefix' }],
  ...each('xargs, parallel', { valued: '-a -d -E -I -L -n -P -s -j' }),
  ...each('eval, iex, invoke-expression', { joins: true }),
  ...each('dotenv, env-cmd, dotenvx run', { valued: '-e -f -v -c' }),
  ...each('aws-vault exec, direnv exec', { operands: 1 }),
  ...each('kubectl exec, oc exec', { valued: '-n --namespace -c --container --context', operands: 1, remote: true }),
  ...each('command, builtin, nohup, setsid, busybox, caffeinate, cross-env, corepack, rtk, bundle exec', {}),
  ...each('railway run, doppler run, op run, infisical run', WITH_SECRETS),
  ...each('npx, bunx, pnpx, uvx, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x', PACKAGE_RUNNER),
  ...each('uv run, poetry run, pipenv run, pdm run, pipx run', PACKAGE_RUNNER),
  ...each('docker exec, docker run, podman exec, podman run, docker-compose exec, docker-compose run', CONTAINER),
  ...each('docker compose exec, docker compose run, podman compose exec, podman compose run', CONTAINER),
]);

const SHELL = /^((ba|z|da|k|fi|a)?sh|su|pwsh|powershell|cmd)$/;
const SCRIPT_OPTION = /^(-[a-z]*c|--?command|\/\/?[ck])$/i;
const FOLDER_OPTION = /^(-C|--chdir|--dir|--cwd|--prefix)$/;
const LONGEST_NAME = 3;

function each(names: string, wrapper: Wrapper): [string, Wrapper][] {
  return names.split(', ').map((name) => [name, wrapper]);
}

export function isShell(argv: readonly string[]): boolean {
  return SHELL.test(programOf(argv));
}

export interface Wrapped {
  /** What the wrapper runs: commands, or a line for a shell to parse. */
  inner: string[][] | string;
  /** It does something of its own, so it is a command too. */
  stays?: boolean;
  /** The machine or container that it runs the command in. */
  host?: string;
  folder?: string;
  /** The wrapper's own words, which may choose the account, database or environment. */
  own?: string[];
}

function unwrapShell(argv: readonly string[]): Wrapped | undefined {
  const option = argv.findIndex((word) => SCRIPT_OPTION.test(word));
  if (option < 0) return undefined;
  const rest = argv.slice(option + 1).filter((word) => word !== '--');
  if (/^(pwsh|powershell|cmd)$/.test(programOf(argv))) return { inner: rest.join(' ') };
  const [script = '', ...args] = rest;
  return { inner: script.replace(/\$\{?(\d)\}?/g, (typed, position) => args[position] ?? typed) };
}

function withNames(command: readonly string[], mark: string, names: readonly string[]): string[] {
  return command.flatMap((word) => (word.includes(mark) ? names.map((name) => word.replaceAll(mark, name)) : word));
}

function unwrapFind(argv: readonly string[]): Wrapped {
  const actions: string[][] = [];
  let action: string[] | undefined;
  for (const word of argv) {
    if (word === ';' || word === '+') action = undefined;
    else if (action) action.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      action = [];
      actions.push(action);
    }
  }
  return { inner: actions.map((command) => withNames(command, '{}', foundBy(argv))), stays: true };
}

/** The arguments that xargs adds come from its input, unless the line lists them after `:::`. */
function withInput(own: readonly string[], inner: readonly string[], { names }: Feed): string[] {
  const list = inner.indexOf(':::');
  const [command, given] = list < 0 ? [inner, names] : [inner.slice(0, list), inner.slice(list + 1)];
  const [mark = '{}'] = valuesOf(own, /^-I$/);
  return command.some((word) => word.includes(mark)) ? withNames(command, mark, given) : [...command, ...given];
}

/** Options may stand between the words of a wrapper's name, as in `pnpm --filter api exec`. */
function findWrapper(argv: readonly string[]): { wrapper: Wrapper; end: number } | undefined {
  let name = programOf(argv);
  const valued = (/^(docker|podman)/.test(name) ? CONTAINER : PACKAGE_RUNNER).valued?.split(' ') ?? [];
  for (let at = 1, length = 1; ; at++, length++) {
    const wrapper = WRAPPERS.get(name);
    if (wrapper) return { wrapper, end: at };
    while (argv[at]?.startsWith('-')) at += valued.includes(argv[at] as string) ? 2 : 1;
    if (length === LONGEST_NAME || at >= argv.length) return undefined;
    name += ` ${argv[at]}`;
  }
}

function unwrapListed(argv: readonly string[], fed: Feed): Wrapped | undefined {
  const { wrapper, end = 0 } = findWrapper(argv) ?? {};
  if (!wrapper) return undefined;
  const takesValue = wrapper.valued?.split(' ') ?? [];
  const operands: string[] = [];
  let at = end;
  for (; at < argv.length; at++) {
    const word = argv[at] as string;
    if (takesValue.includes(word)) at++;
    else if (word.startsWith('-') || (!wrapper.joins && /^\w+=/.test(word))) continue;
    else if (operands.length === (wrapper.operands ?? 0)) break;
    else operands.push(word);
  }
  const [own, rest] = [argv.slice(0, at), argv.slice(at)];
  const host = wrapper.remote ? (operands[0] ?? programOf(argv)) : undefined;
  // With no command, ssh runs what it is fed.
  if (rest.length === 0) return wrapper.joins && host ? { inner: [['sh']], stays: true, host, own } : undefined;
  const inner = /^(xargs|parallel)$/.test(programOf(argv)) ? withInput(own, rest, fed) : rest;
  // `env -S` and `npx -c` take a whole line as one word.
  const isLine = wrapper.joins || (rest.length === 1 && /\s/.test(rest[0] as string));
  const [folder] = valuesOf(own, FOLDER_OPTION);
  return { inner: isLine ? inner.join(' ') : [inner], stays: wrapper.remote, host, folder, own };
}

/** Many tools run a command as `tool … exec -- COMMAND` or `tool … ssh --command LINE`. */
function unwrapByShape(argv: readonly string[]): Wrapped | undefined {
  const end = argv.indexOf('--');
  const own = end < 0 ? [...argv] : argv.slice(0, end);
  const program = programOf(argv);
  const isRemote = /^(kubectl|oc)$/.test(program) || own.slice(1, 4).includes('ssh');
  const host = isRemote ? own.filter((word) => !word.startsWith('-')).join(' ') : undefined;
  const [line] = isRemote && end < 0 ? valuesOf(own, /^(-C|-c|--command)$/) : [];
  if (line) return { inner: line, stays: true, host, own };
  const passesArguments = /^(npm|pnpm|yarn|bun|deno|cargo|go|dotnet|turbo|nx|git|echo)$/.test(program);
  const runs = isRemote || (!passesArguments && own.some((word) => /^(exec|run|x)$/.test(word)));
  return end > 0 && runs ? { inner: [argv.slice(end + 1)], stays: true, host, own } : undefined;
}

export function unwrap(argv: readonly string[], fed: Feed): Wrapped | undefined {
  const program = programOf(argv);
  if (isShell(argv)) return unwrapShell(argv);
  if (program === 'find') return unwrapFind(argv);
  if (program === 'ansible') return { inner: valuesOf(argv, /^(-a|--args)$/).join('\n'), stays: true, host: argv[1] };
  if (/^git submodule foreach /.test(argv.slice(0, 4).join(' ')))
    return { inner: argv.slice(argv[3] === '--recursive' ? 4 : 3).join(' '), stays: true, folder: UNKNOWN };
  if (/^(foreach-object|%)$/.test(program)) {
    const block = argv.slice(1).flatMap((word) => (/^[{}]$/.test(word) ? [] : word.replace(/^\$_.*/, '{}')));
    return { inner: [withNames(block, '{}', fed.names)] };
  }
  if (program === 'concurrently') return { inner: argv.filter((word) => word.includes(' ')).join('\n'), stays: true };
  if (program === 'command' && /^-[vV]$/.test(argv[1] ?? '')) return undefined;
  if (/^(kubectl|oc)$/.test(program) && argv.includes('--')) return unwrapByShape(argv);
  return unwrapListed(argv, fed) ?? unwrapByShape(argv);
}
