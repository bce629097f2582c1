import { operandsOf, programOf, valuesOf } from './words.js';

const WRITES_EACH_OPERAND = /^(rm|rmdir|unlink|shred|touch|mkdir|tee|truncate|mv|sponge|del|remove-item)$/;
const WRITES_LAST_OPERAND = /^(cp|install|ln|rsync|scp)$/;
const CHANGES_ATTRIBUTES = /^(chmod|chown|chgrp)$/;
const EDITS_IN_PLACE = /^(perl|ruby|yq)$/;
const SED_WRITE = /(?:^|[;/{\d$]) ?[gp]?w ([^\s;/][^\s;]*|\/[^\s;]+)$/;
const OUTPUT_OPTIONS = new Map([
  ['curl', /^(-[a-zA-Z]*o|--output)$/],
  ['wget', /^(-[a-zA-Z]*O|--output-document)$/],
  ['sort', /^(-o|--output)$/],
  ['tree', /^-o$/],
  ['git', /^--output$/],
  ['find', /^-f(print[f0]?|ls)$/],
]);

function editedInPlace(args: readonly string[]): string[] {
  if (!args.some((word) => /^(-[a-zA-Z0]{0,3}i|--in-?place)/.test(word))) return [];
  const scripts = valuesOf(args, /^(-[a-z0]*e|-f|--expression|--file)$/);
  // BSD sed takes an empty word after -i.
  const operands = operandsOf(args).filter((word) => word !== '' && !scripts.includes(word));
  return scripts.length > 0 ? operands : operands.slice(1);
}

/** The target may be a folder, and then the files land in it under their own names. */
export function filesCopiedTo(args: readonly string[]): string[] {
  const operands = operandsOf(args);
  const [folder] = valuesOf(args, /^(-t|--target-directory)$/);
  const target = folder ?? operands.at(-1);
  if (target === undefined) return [];
  if (folder === undefined && !/(\/|^\.)$/.test(target)) return [target];
  const sources = operands.filter((operand) => operand !== target);
  return sources.map((source) => `${target.replace(/\/$/, '')}/${source.split('/').at(-1)}`);
}

function writtenByGit(args: readonly string[]): string[] {
  const at = args[0] === '-C' ? args.findIndex((word, index) => index % 2 === 0 && word !== '-C') : 0;
  if (at !== 0) return at < 0 ? [] : writtenByGit(args.slice(at)).map((file) => `${args[at - 1]}/${file}`);
  const [subcommand = '', ...operands] = operandsOf(args);
  if (/^(rm|mv|restore)$/.test(subcommand)) return args.includes('--cached') ? [] : operands;
  return subcommand === 'checkout' && args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
}

/** The files that a command is known to write or delete through its arguments. */
export function filesWrittenBy(argv: readonly string[]): string[] {
  const program = programOf(argv);
  const args = argv.slice(1);
  const option = OUTPUT_OPTIONS.get(program);
  const outputs = option ? valuesOf(args, option).filter((file) => file !== '-') : [];
  if (WRITES_EACH_OPERAND.test(program)) return operandsOf(args);
  if (WRITES_LAST_OPERAND.test(program)) return filesCopiedTo(args);
  // Making a script executable changes nothing in it.
  if (program === 'chmod' && /^[ugoa]*\+x$/.test(args[0] ?? '')) return [];
  if (CHANGES_ATTRIBUTES.test(program))
    return operandsOf(args).slice(args.some((word) => /^-[rwx]+$/.test(word)) ? 0 : 1);
  if (/^g?sed$/.test(program))
    return [...editedInPlace(args), ...args.flatMap((script) => SED_WRITE.exec(script)?.[1] ?? [])];
  if (EDITS_IN_PLACE.test(program)) return editedInPlace(args);
  if (program === 'dd') return valuesOf(args, /^of$/);
  if (program === 'uniq')
    return operandsOf(args)
      .filter((word) => !/^\d+$/.test(word))
      .slice(1);
  if (program === 'find' && args.includes('-delete')) return operandsOf(args.slice(0, 1));
  return program === 'git' ? [...outputs, ...writtenByGit(args)] : outputs;
}
