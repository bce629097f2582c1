import { programOf } from './wrappers.js';

const DATABASE_CLIENT =
  /^(psql|pgcli|mysql|mycli|mariadb|sqlite3?|duckdb|sqlcmd|sqlplus|cqlsh|clickhouse(-client)?|cockroach|snowsql|bq|mongo(sh)?|turso|wrangler|supabase|prisma)$/;

export function isDatabaseClient(argv: readonly string[]): boolean {
  return DATABASE_CLIENT.test(programOf(argv));
}

/** The statements in what a database client is given, as word lists that the command rules can match. */
export function statementsIn(input: string): string[][] {
  return input
    .replace(/^--?\w+=|^-[ce](?=[A-Za-z]+\s)/, '')
    .replace(/'[^']*'|--\s.*|\/\*[^*]*\*\//g, ' ')
    .split(/[;()]/)
    .map((statement) =>
      statement
        .trim()
        .replace(/^truncate\s+(?!table\s)/i, 'truncate table ')
        .split(/\s+/),
    )
    .filter((words) => words.length > 1 || words[0]?.includes('.'));
}
