import { parseCommandLine } from '../../shell/parse.js';
import { programOf } from '../../shell/words.js';
import { isShell } from '../../shell/wrappers.js';

const SHELL_STYLE = /^(?:-[ils]+|--(?:login|norc|noprofile)|-no(?:logo|profile))$/i;
const DATABASE_PROMPT = /^(?:psql|pgcli|mysql|mycli|mariadb|sqlite3|duckdb|mongosh|sqlcmd|cqlsh)$/;
/** A statement, a script, or an option that gives the client its work. */
const CLIENT_WORK =
  /[\s(]|^\.[a-z]+$|\.(?:sql|js)$|^-(?:[a-zA-Z]*[cef]$|[lQiV?]$)|^--(?:command|execute|eval|file|list|version|help)/;

function waitsForInput(argv: string[]): boolean {
  const args = argv.slice(1);
  if (isShell(argv)) return args.every((arg) => SHELL_STYLE.test(arg));
  return DATABASE_PROMPT.test(programOf(argv)) && !args.some((arg) => CLIENT_WORK.test(arg));
}

/** The shell or database client that a command line leaves waiting for typed input, if it does. */
export function openPrompt(line: string): string | undefined {
  // A pipe or a redirection gives the input, and the guard reads that with the rest of the line.
  if (/<|(?<!\|)\|(?!\|)/.test(line)) return undefined;
  const { invocations } = parseCommandLine(line);
  // With no command, ssh counts as a shell on the other machine, unless it is a tunnel or a test of the login.
  if (invocations.some(({ argv }) => programOf(argv) === 'ssh' && argv.some((arg) => /^-[a-z]*[NTGOW]/.test(arg))))
    return undefined;
  const waiting = invocations.find(({ argv }) => waitsForInput(argv));
  return waiting && programOf(waiting.argv);
}
