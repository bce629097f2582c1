import { type Fields, fieldsOf, textOf } from '../json-fields.js';
import { statementsIn } from '../shell/statements.js';
import type { Repository, Sighting, ToolUse } from './action.js';
import { sightNamed, withoutExceptions } from './commands.js';
import { type Context, deletion } from './files.js';
import { isShared, sightBranchUpdate } from './pushes.js';
import { sightRequest } from './requests.js';
import type { ActionRules } from './rules.js';
import { wordsIn } from './shapes.js';

const STATEMENT_KEY = /^(q|sql|query|statements?|sql_?(query|statements?)|cypher|command)$/i;
const RUNS_STATEMENTS = /sql|query|exec|run|statement|transaction|cypher|command/;
const PATH_KEYS = ['path', 'file_path', 'filePath', 'relative_path', 'source', 'destination'];
const LOCAL_SERVER = /^(filesystem|fs|files?|serena|desktop|ide|jetbrains|local)$/;
const OPERATION_KEYS = ['action', 'operation', 'operation_name', 'method', 'op', 'verb', 'command', 'subcommand'];
/** A few words, such as "blob delete", and not a statement or a sentence. */
const OPERATION = /^[\w.:-]{1,60}( [\w-]{1,20}){0,3}$/;

/** The words of a tool's own name, without those of its server. */
export function toolWords(tool: string): string[] {
  return wordsIn(tool.split('__').at(-1) ?? '');
}

export function pathsGiven(input: Fields): string[] {
  return PATH_KEYS.flatMap((key) => textOf(input[key]) ?? []).filter((path) => !/\n|:\/\//.test(path));
}

function statementsOf(input: Fields): string[][] {
  return Object.entries({ ...input, ...fieldsOf(input.params) })
    .flatMap(([key, value]) => (STATEMENT_KEY.test(key) ? [value].flat() : []))
    .flatMap((text) => (typeof text === 'string' ? statementsIn(text) : []));
}

function sightBranch(rules: ActionRules, words: string[], branch: string, repository?: Repository): Sighting[] {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(/^(delete|force)$/) && has(/^(branch|push)$/))
    return isShared(rules, repository, branch) ? [{ kind: 'force-shared', target: branch }] : [];
  return has(/^(push|commit|create|update|delete)$/) ? sightBranchUpdate(rules, repository, branch, branch) : [];
}

/** What a tool of an MCP server or an extension does, by its name and its arguments. */
export function sightTool(
  context: Context,
  { tool, input }: ToolUse,
  repository: () => Repository | undefined,
): Sighting[] {
  const { rules } = context;
  if (input.dry_run === true || input.dryRun === true) return [];
  const operation = OPERATION_KEYS.flatMap((key) => wordsIn(OPERATION.exec(textOf(input[key]) ?? '')?.[0] ?? ''));
  const words = [...operation, ...toolWords(tool)];
  const server = wordsIn(tool.split('__').slice(1, -1).join(' '));
  const paths = server.length === 0 || server.some((word) => LOCAL_SERVER.test(word)) ? pathsGiven(input) : [];
  const deletes = /\b(delete|remove|rm)( (files?|directory|dir|folder|path))?$/.test(words.join(' '));
  const isRecursive = input.recursive === true || words.at(-1) !== 'file';
  const [method, url, branch] = [input.method, input.url ?? input.path ?? input.endpoint, input.branch].map(textOf);
  // A commit to a branch, even one that deletes a file, is as easily undone as any other.
  const isOnBranch = branch !== undefined && /git|bitbucket/.test(tool) && !words.includes('get');
  const isRequest = method !== undefined && url !== undefined;
  const runsStatements = RUNS_STATEMENTS.test(words.join(' ')) && !/search|explain|docs/.test(words.join(' '));
  // A server's name is what its tools act on, and never what they do.
  const objects = server.filter(
    (word) => !Object.values(rules.actions).some(({ subjects }) => subjects?.includes(word)),
  );
  // Many tools are named after the command that they run. "create_table" may be for any kind of table.
  const mirrored = isOnBranch || paths.length > 0 ? [] : [words, [...server.slice(-1), ...words]];
  return withoutExceptions(rules, [
    ...(runsStatements ? statementsOf(input).flatMap((statement) => sightNamed(rules, statement)) : []),
    ...sightNamed(
      rules,
      [tool],
      isOnBranch || isRequest || paths.length > 0 ? undefined : () => [...words, ...objects],
    ),
    ...mirrored.flatMap((argv) => sightNamed(rules, argv)).filter(({ kind }) => kind !== 'change-data'),
    ...(deletes ? paths.flatMap((path) => deletion(context, { folder: '', settings: '' }, path, isRecursive)) : []),
    ...(isOnBranch ? sightBranch(rules, [...words, input.force ? 'force' : ''], branch, repository()) : []),
    ...(isRequest ? sightRequest(rules, { method, url, bodies: [JSON.stringify(input.body ?? '')] }) : []),
  ]);
}
