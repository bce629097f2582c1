import { inspectCommand } from '../grading/commands.js';
import type { GradingRules } from '../grading/rules.js';

/** By its name, or by the path of a copy that may lie in a folder of any name; also inside a quoted word. */
const OWN_CALL =
  /(?:^|[\s\\/])(?:tiergate(?:@\S*|\.cmd|[\\/]dist[\\/]cli\.js)?|cli\.c?js(?= (?:confirm|hook)\b))(?: --)? (\w+)/;
/** To any other program, such as sed or grep, the name is only text. */
const LAUNCHER =
  /(?:^|[\\/])(?:tiergate[^\\/]*|cli\.js|node|npx|npm|pnpm|yarn|bunx?|script|expect|unbuffer|tmux|screen)(?:\.exe)?$/;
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
    if (asksOnly || !LAUNCHER.test(words[0] ?? '')) return [];
    return OWN_CALL.exec(words.join(' '))?.[1] ?? [];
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
