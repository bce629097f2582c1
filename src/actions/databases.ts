import type { Invocation } from '../shell/line.js';
import { programOf } from '../shell/words.js';
import type { Context } from './files.js';
import { resolveTarget } from './places.js';

const DATA_KINDS = ['destroy-data', 'change-data', 'migrate'];
const PRODUCTION = /(?<![a-z])prod(uction)?(?![a-z])/i;
const TEST_NAME = /^(test_\w+|\w+[_-]test(ing)?|(\w+[_.-])?test\.(db|sqlite3?))$/i;
const TEST_SETTINGS = /env\w*[=\s]test|\.env\.test|settings[=\s]\S*test|\b(db|migrate):test\b|\btest:(db|migrate)\b/i;
/** Such as `s3://photos` or `dbfs:/raw`. */
const STORE_ADDRESS = /^(?!https?:|file:|git|ssh:)[a-z][a-z\d]+:\//;
/** A script that only rehearses without one of these was thought dangerous by its author. */
const ENDS_DRY_RUN = ['--execute', '--apply', '--no-dry-run'];
const DATABASE_FILE = /^(file:|sqlite:\/{2,3})?(.*\.(db|sqlite3?|duckdb))$/;

/** What the command acts on, where its settings, options or addresses tell. To Node, production is only a way to build. */
export function impliedObjects({ argv, settings }: Invocation): string[] {
  const options = argv.slice(1).filter((word, at) => word.startsWith('--') || argv[at]?.startsWith('-'));
  const words = [...settings.split('\n'), ...options].filter((word) => !/\s|^NODE_ENV=/.test(word));
  return [
    ...(words.some((word) => word === '--live' || PRODUCTION.test(word)) ? ['production'] : []),
    ...(argv.some((word) => ENDS_DRY_RUN.includes(word) || STORE_ADDRESS.test(word)) ? ['data'] : []),
  ];
}

/** Whether the action is on a database that nobody would miss. */
export function isThrowaway({ rules, around }: Context, invocation: Invocation, kind: string): boolean {
  if (!DATA_KINDS.includes(kind)) return false;
  const { argv, settings, fed, script = '' } = invocation;
  const words = [...settings.split('\n'), script, ...argv.slice(1)].filter((word) => !/\s/.test(word));
  const values = words.map((word) => word.replace(/^[\w-]+=|\?.*/g, ''));
  if (words.some((word) => PRODUCTION.test(word))) return false;
  if ([...argv, ...fed.texts].some((text) => text.includes(':memory:'))) return true;
  if (/^(sqlite3?|duckdb)$/.test(programOf(argv)) && argv.slice(1).every((word) => /^-|\s/.test(word))) return true;
  const isScratchFile = (value: string): boolean => {
    const file = DATABASE_FILE.exec(value)?.[2];
    return file !== undefined && resolveTarget(rules, around, invocation, file).zone === 'disposable';
  };
  const urls = values.filter((value) => value.includes('://'));
  const named = urls.length > 0 ? urls : values;
  if (named.some((value) => TEST_NAME.test(value.split('/').at(-1) ?? '') || isScratchFile(value))) return true;
  // A framework with no test settings falls back on the real database, so they vouch only for a forward migration.
  return kind === 'migrate' && urls.length === 0 && TEST_SETTINGS.test([...words, argv[0]].join(' '));
}
