import { onlyReads } from '../grading/commands.js';
import type { GradingRules } from '../grading/rules.js';
import { programOf } from '../shell/words.js';

const RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|node|corepack|turbo|nx|python[\d.]*|uv|poetry|bundle|go|cargo|dotnet|mvnw?|gradlew?|make|just|task|mise|fnm|nvm|volta|swift|mix|astro|next|vite)$/;
const RUNNER_WORD = /^(?:run|exec|x)$/;
const OPTION_WITH_VALUE = /^(?:--filter|-F|-C|--dir|--cwd|--prefix|--workspace)$/;
const CHECKER =
  /^(?:pytest|unittest|vitest|jest|mocha|(?:vue-)?tsc|mypy|pyright|tox|rspec|phpunit|ctest|eslint|oxlint|biome|ruff|golangci-lint|shellcheck)$/;
const CHECK_TASK = /^(?:tests?|t|lint|type-?check|check|vet|clippy|build|compile|verify|\w+:check)(?:$|[:_-])/;
const REWRITES = /^--(?:fix|write|apply)\b|[:-]fix$/;

/** Commands that look something up, set up a work folder, or file work that already exists. */
const BOOKKEEPING = new RegExp(
  `^(?:${[
    'git (?!(?:apply|am|cherry-pick|revert|merge|rebase|filter-\\w+)\\b)',
    'gh (?:(?:pr|issue) (?:create|comment|edit|checkout)|auth (?:login|refresh|switch|setup-git))\\b',
    'gh api (?:-X POST )?\\S*/(?:pulls|issues)/\\S*(?:comments|replies|reviews)(?: |$)',
    'gh api graphql (?![^]*(?:=@|--input|mutation(?![^{]*\\{\\s*(?:\\w+: *)?\\w*(?:Review|Comment))))',
    '(?:gh api|curl)(?!.* (?:-[a-zA-Z]*[XdFT]|-f\\b.*=|--(?:method|request|data|json|form|upload|input|field|raw-field)))',
    '[\\w-]+ (?:[a-z]+ )?(?:status|list|ls|view|show|which|whoami|version|doc)(?: |$)',
    '[\\w@.-]+ (?:[\\w=.-]+ )*--(?:help|version)$',
    '(?:npm|pnpm|yarn|bun) (?:ci|install)(?: --[\\w-]+)*$',
    '(?:mkdir|mktemp|exit|sleep)\\b',
    'tiergate (?:plan|verify-tiers|doctor|runs|raise)\\b',
  ].join('|')})`,
);
/** What follows these is a script or a statement, whatever its name. */
const INTERPRETER = /^(?:python[\d.]*|ruby|(?:ba|z)?sh|psql|mysql)$/;
const FILE_TOOL = /^(?:g?sed|tee|touch|cp|mv|rm|rmdir)$/;
const EDITS_UNNAMED_FILES =
  /^(?:(?:python[\d.]*|node|tsx|ruby|perl|patch|git (?:apply|stash pop))\b|\S*\.(?:sh|py|[cm]?js)(?: |$))/;

/** The modules and calls with which a few lines of Python or Node can do more than read and print. */
const LOADS = /\b(?:import|from|require\()\s*['"]?([\w:/., ]+)/g;
const PURE_MODULE = /^(?:node:)?(?:json|sys|re|math|datetime|collections|pathlib|path|fs|url|yaml)$|^(?:Path|Counter)$/;
const HAS_EFFECT =
  /write|append|unlink|\brm|remove|rename|replace|mkdir|copy|\bcp|chmod|truncate|link|exec|eval|spawn|fetch|__|import\(|open\([^)]*,/i;

/** `python -c` or `node -e` with code that only reads and prints. */
function onlyPrints(words: readonly string[]): boolean {
  const at = words.findIndex((word) => /^-[cep]$/.test(word));
  const code = words[at + 1] ?? '';
  if (at < 0 || !/^(?:python[\d.]*|node)$/.test(programOf(words)) || HAS_EFFECT.test(code)) return false;
  const modules = [...code.matchAll(LOADS)].flatMap(([, names = '']) => names.split(/[ ,]+/));
  return (
    !/require\([^'"]/.test(code) &&
    modules.every((name) => !name || /^(?:from|import)$/.test(name) || PURE_MODULE.test(name))
  );
}

/** A command as one line, without its program's folder or git's own options. */
export function lineOf(words: readonly string[]): string {
  return [programOf(words), ...words.slice(1)].join(' ').replace(/^git(?: -[Cc] \S+)+/, 'git');
}

/** A test, a linter or a build, started directly or through a task runner. */
export function isCheck(words: readonly string[]): boolean {
  if (words.some((word) => REWRITES.test(word))) return false;
  const program = programOf(words);
  if (!RUNNER.test(program)) return CHECKER.test(program);
  const task = words
    .map((word) => (word === '--test' ? 'test' : word))
    .find(
      (word, at) =>
        at > 0 &&
        !word.startsWith('-') &&
        !OPTION_WITH_VALUE.test(words[at - 1] ?? '') &&
        !RUNNER.test(word) &&
        !RUNNER_WORD.test(word),
    );
  return task !== undefined && (CHECKER.test(task) || (CHECK_TASK.test(task) && !task.includes('.')));
}

/**
 * Whether a command is part of any task, so that it is no reason to confirm a heavy one. What it may destroy is judged
 * as an action, and what it changes in the project is seen at the finish.
 */
export function isRoutine(rules: GradingRules, words: readonly string[]): boolean {
  if (onlyReads(rules, words) || isCheck(words)) return true;
  // A script or a task runner may ignore the option, so only a tool's own dry run is trusted.
  const isDryRun = words.includes('--dry-run') && !RUNNER.test(programOf(words)) && !editsUnnamedFiles(words);
  if (isDryRun || onlyPrints(words)) return true;
  return BOOKKEEPING.test(lineOf(words)) && !INTERPRETER.test(programOf(words));
}

/** Reads, tests and linters leave the source alone, so they are no reason for a costly look. A build may generate some. */
export function leavesSourceAlone(rules: GradingRules, words: readonly string[]): boolean {
  const mayGenerate = words.some((word) => /build|compile|^format$|^-u$|update|snapshot|bless/.test(word));
  return (isCheck(words) && !mayGenerate) || onlyReads(rules, words);
}

/** It does nothing but write the files that it names. */
export function isFileTool(words: readonly string[]): boolean {
  return FILE_TOOL.test(programOf(words));
}

/** A script, a patch or a formatter, which commonly edits files without naming them. */
export function editsUnnamedFiles(words: readonly string[]): boolean {
  const mayEdit = EDITS_UNNAMED_FILES.test(lineOf(words)) || words.some((word) => REWRITES.test(word));
  return mayEdit && !isCheck(words) && !onlyPrints(words);
}
