import { inspectCommand } from '../grading/commands.js';
import type { GradingRules } from '../grading/rules.js';

const OWN_PROGRAM = /(?:^|[\\/])tiergate(?:@[^\\/]*|\.cmd|[\\/]dist[\\/]cli\.js)?$/;
const ONLY_MENTIONS = /^(?:echo|printf|grep|rg|git|gh)$/;
const CHECK = new RegExp(
  [
    '^(?:\\S*/)?(?:pytest|vitest|jest|mocha|tsc|mypy|pyright|tox|rspec|phpunit|ctest)(?: |$)',
    '^(?:\\S*/)?(?:npm|pnpm|yarn|bun|deno|node|python3?|uv|go|cargo|dotnet|mvnw?|gradlew?|make|swift|mix)(?: (?:run|-m|-s|-q))* (?:--)?(?:test|t|pytest|unittest|lint|typecheck|check|vet|clippy|build)\\b',
    '^git (?:fetch|add|commit)\\b',
    '^tiergate (?:plan|verify-tiers|doctor|runs|confirm)\\b',
  ].join('|'),
);

/** The subcommands of this program that a command line runs, however it is launched. */
export function ownSubcommands(commands: string[][]): string[] {
  return commands.flatMap((words) => {
    const asksOnly = words.some((word) => ['--help', '--list', '--dry-run'].includes(word));
    if (asksOnly || ONLY_MENTIONS.test(words[0] ?? '')) return [];
    const at = words.findIndex((word) => OWN_PROGRAM.test(word));
    if (at >= 0) return words.slice(at + 1).find((word) => !word.startsWith('-')) ?? [];
    // A copy of the package may lie in a folder of any name.
    return /cli\.js (confirm|hook)\b/.exec(words.join(' '))?.[1] ?? [];
  });
}

/** Tests, builds and commits leave nothing new to review. Any other unknown command may have edited files unseen. */
export function onlyChecks(rules: GradingRules, commands: string[][]): boolean {
  return commands.every((words) => {
    const line = words.join(' ');
    if (CHECK.test(line)) return !/ --(?:fix|write)\b/.test(line);
    return inspectCommand(rules, words.map((word) => JSON.stringify(word)).join(' ')).readOnly;
  });
}
