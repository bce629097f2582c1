import { anyOf } from '../patterns/any-of.js';
import type { Edit } from './change.js';

// Comments are found by pattern, since a hunk is no whole program. Where a pattern is unsure, the text counts as code.

const QUOTED = String.raw`\\.|"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){0,2000}'`;
const TEMPLATE = '`[^`]*`';
const SLASHES = String.raw`(?<![^\s;,{}])//.*`;
const BLOCK = String.raw`(?<![^\s;,{(])/\*[^]*?(?:\*/|$)`;
const HASH = String.raw`(?<!\S)#(?![{\[]).*`;
const DASHES = String.raw`(?<![^\s;,])--.*`;
const MARKUP = '<!--[^]*?(?:-->|$)';
const TRIPLE_QUOTED = `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
/** The lines under a YAML key that ends in `|` or `>`, such as a prompt or a script. */
const BLOCK_SCALAR = String.raw`(?<![^\n])(?<indent> *)[^\s#].{0,200}: [|>][-+]?(?:\n(?:\k<indent> .*|(?=\n)))+`;
/** A string whose end is a word of the writer's choice. */
const HEREDOC = String.raw`<<[-~<]?['"]?(?<end>[A-Z_]{2,40})\b[^]*?(?:\n[ \t]*\k<end>\b|$)`;
/** A string that opens a module, or stands first under the head of a function or class. */
const DOCSTRING = String.raw`(?="""|''')(?<=^(?="""\s?\S)|(?:\)|-> .{1,200}|class \w+):\s{1,80})(?:${TRIPLE_QUOTED})`;

/** For each family of languages: its file endings, its comments, and the text in which no comment starts. */
const SYNTAXES: readonly (readonly [endings: RegExp, comment: string, literal: string])[] = [
  [
    /\.([cm]?[jt]sx?|java|kts?|scala|groovy|go|rs|swift|dart|cs|c|h|[ch]pp|cc|mm?|php|proto|prisma|sol|zig|jsonc|json5)$/,
    `${SLASHES}|${BLOCK}`,
    `${TRIPLE_QUOTED}|${QUOTED}|${TEMPLATE}`,
  ],
  [/\.pyi?$/, `${HASH}|${DOCSTRING}`, `${TRIPLE_QUOTED}|${QUOTED}`],
  [/\.(rb|rake|exs?|pl|r|jl|nix|toml|graphql|sh|bash|conf)$/, HASH, `${HEREDOC}|${TRIPLE_QUOTED}|${QUOTED}`],
  [/\.ya?ml$/, HASH, `${BLOCK_SCALAR}|${QUOTED}`],
  [/\.(properties|ini|cfg|env)$/, '(?<![^\\n])#.*', QUOTED],
  // In these two files a description is only documentation. On a resource it can force a replacement.
  [/\b(variables|outputs)\.tf$/, `${HASH}|${SLASHES}|${BLOCK}|(?<![^\\n])  description += (?:${QUOTED})`, QUOTED],
  [/\.(tf|tfvars|hcl)$/, `${HASH}|${SLASHES}|${BLOCK}`, `${HEREDOC}|${QUOTED}`],
  [/\.(sql|lua|hs)$/, `${DASHES}|${BLOCK}`, QUOTED],
  [/\.(vue|svelte|astro|html?)$/, `${MARKUP}|${SLASHES}|${BLOCK}`, `${QUOTED}|${TEMPLATE}`],
  [/\.xml$/, MARKUP, QUOTED],
];

/** A comment that a compiler, linter, scanner, bundler or framework obeys. */
const DIRECTIVE = anyOf(
  '',
  // Preprocessors, bundlers and script runners
  /^#!|^\/\*[!+]|^--\[\[|^\/\/[=>] ?(?:require|using)|<reference |#\s?(?:include|cgo|define|ifn?def|endif|if)\b|<!--\s?[#[]/,
  /^#(?:cloud-config|SBATCH| ?\/\/\/| dependencies = )|\$imagepolicy|\b(?:sourceMappingURL|webpack[A-Z]|__PURE__)/,
  // Linters, scanners and coverage
  /\b(?:\w{2,20}[-:] ?(?:ignore|disable|enable|skip|allow|nocheck|expect-error|off)|(?:istanbul|[cv]8) ignore)\b/,
  /\b(?:noqa|nosec|nolint|nosemgrep|nocov|NOSONAR|NOLINT|noinspection|pragma|(?:lgtm|codeql) ?\[)/,
  /\b(?:shellcheck|ReSharper) disable|^\/\*\s?(?:eslint|global) |^\/\/ ?ignore(?:_for_file)?: /,
  // Compilers and migration tools
  /^(?:\/\/|#|--)\s?(?:go:|\+\w|export \w+$|frozen_string_literal|.{0,9}coding[:=]|syntax=|name: \w+ :|swift-tools-version)/,
  /^(?:#|--)\s?(?:typed?|mypy|pyright|cython|distutils|migrate|atlas):|^--\s?(?:liquibase|changeset|rollback)/,
  // Annotations
  /@(?:flow|jsx\w*|\w+-environment|ts-check|deno-types|dart|ngInject|test|dataProvider)\b|@[A-Z]\w+[\\(]/,
);

/** The lines of a block comment whose opening lies above the hunk. */
const COMMENT_TAIL = /^(?:[ \t]*\*(?:[ \t].*)?(?:\n|$))*(?:[ \t]*\*\/)?/;
/** A line may also start with a star because a product goes on in it. Prose, in any script, tells them apart. */
const SURELY_COMMENT = /\*\/|@\w|[a-z] [a-z]+ [a-z]|[\u0400-\ud7ff]{2}/i;

const patterns = new Map<string, RegExp>();

function directivesIn(comment: string): string {
  const directives = comment.split('\n').filter((line) => DIRECTIVE.test(line.trim()));
  // A comment that is opened and not closed swallows the code below the hunk.
  const isOpen = /^(?:\/\*(?![\s\S]*\*\/$)|<!--(?![\s\S]*-->$))/.test(comment);
  return directives.join('\n') + (isOpen ? '/*' : '');
}

export function withoutComments(path: string, edits: readonly Edit[]): Edit[] {
  return edits.map(({ before, after }) => ({ before: codeOf(path, before), after: codeOf(path, after) }));
}

/** The text without its comments and blank lines. Directive comments stay, and so does all of an unknown language. */
export function codeOf(path: string, text: string): string {
  const name = path.toLowerCase();
  const [, comment, literal] = SYNTAXES.find(([endings]) => endings.test(name)) ?? [];
  let code = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  if (comment) {
    const source = `(${comment})|${literal}`;
    if (!patterns.has(source)) patterns.set(source, new RegExp(source, 'g'));
    if (comment.includes(BLOCK))
      code = code.replace(COMMENT_TAIL, (tail) => (SURELY_COMMENT.test(tail) ? `${directivesIn(tail)}\n` : tail));
    code = code.replace(patterns.get(source) as RegExp, (all, found) => (found ? directivesIn(found) : all));
  }
  return code
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}
