import { programOf, valuesOf } from './words.js';

const DATABASE_CLIENT =
  /^(psql|pgcli|mysql(sh)?|mycli|mariadb|sqlite3?|litecli|duckdb|sqlcmd|invoke-sqlcmd|sqlplus|usql|cqlsh|cypher-shell|clickhouse(-client)?|cockroach|snow(sql)?|bq|trino|influx|mongo(sh)?|turso|wrangler|supabase|prisma|pscale|heroku)$/;
const READS_FILE = /^(?:source|\\i|\.read) (\S+)$/;
const TEXT_OR_COMMENT = /'[^']*'|--\s.*|\/\*[^*]*\*\//g;

export function isDatabaseClient(argv: readonly string[]): boolean {
  return DATABASE_CLIENT.test(programOf(argv));
}

/** The statements in SQL or in a database's script, as word lists that the command rules can match. */
export function statementsIn(input: string): string[][] {
  const code = input.replace(/^--?\w+=|^-[ce](?=[A-Za-z]+\s)/, '').replace(TEXT_OR_COMMENT, ' ');
  const isRolledBack = /^\s*(begin|start transaction)\b/i.test(code) && /\brollback\s*;?\s*$/i.test(code);
  // MySQL commits at a change of the schema, whatever follows.
  if (isRolledBack && !/\b(commit|drop|alter|truncate)\b/i.test(code)) return [];
  return code
    .replace(/^[ \t]*(\\\w+.*|go)$/gim, '$&;')
    .split(/[;()]/)
    .map((statement) =>
      statement
        .trim()
        .replace(
          /^explain\s+analyze\s+|^(do\s+\S+\s+)?begin\s+|(?<=^update\s+)only\s+|^(await|return)\s+|^match\b.*?(?=\bdetach\s+delete\b)/is,
          '',
        )
        .replace(/^truncate\s+(?!table\s)/i, 'truncate table ')
        .split(/\s+/),
    )
    .filter((words) => words.length > 1 || words[0]?.includes('.'));
}

/** What a client is asked to run. A file that cannot be read stays as the statement `source FILE`. */
export function statementsGiven(
  argv: readonly string[],
  texts: readonly string[],
  read: (file: string) => string | undefined,
): string[][] {
  const writesFile = argv.some((word) => /^(dump|export|diff|pull)$/.test(word));
  const files = writesFile ? [] : valuesOf(argv, /^(-f|--file|-inputfile)$/i).filter((file) => /\.\w+$/.test(file));
  const given = [...argv.slice(1).filter((word) => /[\s(]/.test(word)), ...texts];
  return [...given, ...files.map((file) => `source ${file}`)].flatMap((text) => {
    const file = READS_FILE.exec(text)?.[1];
    if (file === undefined) return statementsIn(text);
    const content = read(file);
    return content === undefined ? [['source', file]] : statementsIn(content);
  });
}
