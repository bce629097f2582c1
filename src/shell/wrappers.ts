/** How to find the command that a wrapper runs. */
interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: string;
  /** How many words of its own, such as a host or a duration, precede the command. */
  operands?: number;
  /** It hands the rest to a shell as one line. */
  joins?: boolean;
  /** It does something of its own, so it is a command too. */
  stays?: boolean;
}

const PACKAGE_RUNNER: Wrapper = { valued: '-p --package --from --with --python --project --filter -w --workspace' };
const CONTAINER: Wrapper = {
  valued:
    '-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --platform',
  operands: 1,
  stays: true,
};
const IN_POD: Wrapper = { valued: '-n --namespace -c --container --context', operands: 1, stays: true };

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
  ['xargs', { valued: '-a -d -E -I -L -n -P -s' }],
  ['watch', { valued: '-n --interval', joins: true }],
  ['eval', { joins: true }],
  ['dotenv', { valued: '-e -f -v -c' }],
  ['ssh', { valued: '-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W', operands: 1, joins: true, stays: true }],
  ['aws-vault exec', { operands: 1 }],
  ['conda run', { valued: '-n --name -p --prefix' }],
  ['kubectl exec', IN_POD],
  ['oc exec', IN_POD],
  ...each('command, builtin, nohup, setsid, busybox, caffeinate, cross-env, bundle exec, doppler run, op run', {}),
  ...each('npx, bunx, pnpx, uvx, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x', PACKAGE_RUNNER),
  ...each('uv run, poetry run, pipenv run, pdm run, pipx run', PACKAGE_RUNNER),
  ...each('docker exec, docker run, podman exec, podman run, docker-compose exec, docker-compose run', CONTAINER),
  ...each('docker compose exec, docker compose run', CONTAINER),
]);

const SHELL = /^((ba|z|da|k|fi|a)?sh|su|pwsh|powershell|cmd)$/;
const SCRIPT_OPTION = /^(-[a-z]*c|--?command|\/c)$/i;

function each(names: string, wrapper: Wrapper): [string, Wrapper][] {
  return names.split(', ').map((name) => [name, wrapper]);
}

/** A command's name as rules spell it: no folder, version or Windows extension. */
export function programOf([program = '']: readonly string[]): string {
  const name = program.slice(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd|bat)$|(?<=.)@[^@]*$/, '');
}

export function isShell(argv: readonly string[]): boolean {
  return SHELL.test(programOf(argv));
}

export interface Wrapped {
  /** What the wrapper runs: commands, or a line for a shell to parse. */
  inner: string[][] | string;
  stays: boolean;
}

function afterOwnWords(words: readonly string[], { valued = '', operands = 0 }: Wrapper): string[] {
  const takesValue = valued.split(' ');
  let remaining = operands;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (takesValue.includes(word)) at++;
    else if (!word.startsWith('-') && !/^\w+=/.test(word) && remaining-- === 0) return words.slice(at);
  }
  return [];
}

function unwrapShell(argv: readonly string[]): Wrapped | undefined {
  const option = argv.findIndex((word) => SCRIPT_OPTION.test(word));
  if (option < 0) return undefined;
  const rest = argv.slice(option + 1).filter((word) => word !== '--');
  return { inner: /sh$|^su$/.test(programOf(argv)) ? (rest[0] ?? '') : rest.join(' '), stays: false };
}

function unwrapFind(argv: readonly string[]): Wrapped {
  const inner: string[][] = [];
  let action: string[] | undefined;
  for (const word of argv) {
    if (word === ';' || word === '+') action = undefined;
    else if (action) action.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      action = [];
      inner.push(action);
    }
  }
  return { inner, stays: true };
}

export function unwrap(argv: readonly string[]): Wrapped | undefined {
  const program = programOf(argv);
  if (isShell(argv)) return unwrapShell(argv);
  if (program === 'find') return unwrapFind(argv);
  if (program === 'command' && /^-[vV]$/.test(argv[1] ?? '')) return undefined;
  if (/^(kubectl|oc)$/.test(program) && argv.includes('--'))
    return { inner: [argv.slice(argv.indexOf('--') + 1)], stays: true };
  for (const length of [3, 2, 1]) {
    const wrapper = WRAPPERS.get([program, ...argv.slice(1, length)].join(' '));
    const inner = wrapper ? afterOwnWords(argv.slice(length), wrapper) : [];
    if (inner.length === 0) continue;
    // `env -S` and `npx -c` take a whole line as one word.
    const isLine = wrapper?.joins || (inner.length === 1 && /\s/.test(inner[0] as string));
    return { inner: isLine ? inner.join(' ') : [inner], stays: wrapper?.stays ?? false };
  }
  return undefined;
}
