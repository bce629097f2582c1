import { parseTier } from '../tiers.js';

/** By its name, or by the path of a copy that may lie in a folder of any name; also inside a quoted word. */
const OWN_CALL =
  /(?:^|[\s\\/])(?:tiergate(?:@\S*|\.cmd|[\\/]dist[\\/]cli\.cjs)?|cli\.cjs(?= (?:confirm|hook)\b))(?: --)? (\w+)/;
/** To any other program, such as sed or grep, the name is only text. */
const LAUNCHER =
  /(?:^|[\\/])(?:tiergate[^\\/]*|cli\.cjs|node|npx|npm|pnpm|yarn|bunx?|script|expect|unbuffer|tmux|screen)(?:\.exe)?$/;

/** The subcommands of this program that a command line runs, however it is launched. */
export function ownSubcommands(commands: string[][]): string[] {
  return commands.flatMap((words) => {
    const namesProgram = words.some((word) => word.includes('tiergate') || word.includes('cli.cjs'));
    const asksOnly = words.some((word) => ['--help', '--list', '--dry-run'].includes(word));
    if (!namesProgram || asksOnly || !LAUNCHER.test(words[0] ?? '')) return [];
    return OWN_CALL.exec(words.join(' '))?.[1] ?? [];
  });
}

/** The reason of a well-formed "tiergate raise T3" in a command line. */
export function raiseRequest(commands: string[][]): string | undefined {
  const words = commands.find((each) => ownSubcommands([each])[0] === 'raise') ?? [];
  const at = words.findIndex((word) => /^--reason(?:=|$)/.test(word));
  const reason = words[at]?.slice('--reason='.length) || words[at + 1];
  return at >= 0 && words.some((word) => parseTier(word) === 'T3') ? reason?.trim() : undefined;
}

const INTERPRETER = /(?:^|[\\/])(?:python[\d.]*|py|node|bun|deno|tsx|uv)(?:\.exe)?$/;
const MOST_SCRIPT_WRITES = 64;
/** A quoted name, or a variable that may hold one. */
const TARGET = String.raw`(?:\\?['"]([^'"\\\n]{1,300})\\?['"]|(\b\w{1,60}))`;
const SCRIPT_WRITE = new RegExp(
  [
    String.raw`\bopen\( *${TARGET} *, *(?:mode=)?\\?['"](?:[wax]|r\+)`,
    String.raw`${TARGET}\)?\.write_(?:text|bytes)\(`,
    String.raw`\b(?:write|append)File(?:Sync)?\( *${TARGET} *,`,
  ].join('|'),
  'g',
);

/** Agents often edit through a few lines of Python or Node. These are the files that such lines plainly write. */
export function scriptWrites(line: string, commands: string[][]): string[] {
  if (!commands.some(([program = '']) => INTERPRETER.test(program))) return [];
  return [...line.matchAll(SCRIPT_WRITE)].slice(0, MOST_SCRIPT_WRITES).flatMap(({ index, ...groups }) => {
    const named = groups[1] ?? groups[3] ?? groups[5];
    if (named) return named;
    const variable = groups[2] ?? groups[4] ?? groups[6];
    const assignments = new RegExp(
      String.raw`\b${variable} *= *(?:(?:pathlib\.)?Path\()?${TARGET}\)? *(?:[;\n]|$)`,
      'g',
    );
    return [...line.slice(0, index).matchAll(assignments)].at(-1)?.[1] ?? [];
  });
}
