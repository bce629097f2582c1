import { join } from 'node:path';
import { stringOf } from '../../json-fields.js';
import { modelFor } from '../../planning/members.js';
import type { Policy } from '../../policy/policy.js';
import { homeOf } from '../home.js';
import { HOOK_EVENTS } from '../hooks/read.js';
import { ownFileEdit, readSettings } from '../install/files.js';
import { HOOK_TIMEOUT_SECONDS, orBlock } from '../install/hook-command.js';
import { hookInstaller } from '../install/hook-installer.js';
import { groupedEntries } from '../install/hook-layout.js';
import type { Installer, Obstacle, Site } from '../install/installer.js';
import { exportCodex } from './export.js';
import { listHooks } from './hooks-list.js';
import { codex } from './host.js';

const EVENTS = HOOK_EVENTS.filter((event) => event !== 'PostToolUseFailure');
const MATCHER = '^(Bash|apply_patch|mcp__.*|.*(spawn_agent|spawn_agents_on_csv|send_input|followup_task))$';
const FILES = { user: 'hooks.json', project: '.codex/hooks.json' };
const PROFILE_MARK = 'Written by "tiergate install codex --gateway".';

const hooks = hookInstaller({
  host: codex,
  files: FILES,
  // A project's hooks load neither in an untrusted project nor in a worktree that lacks `.codex`.
  listsProjects: true,
  entries: (command, blocks) =>
    groupedEntries(EVENTS, MATCHER, (event) => {
      const handler = { type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS };
      // Older versions do not know `onFailure`, and block only on exit code 2.
      return blocks && event === 'PreToolUse' ? { ...handler, command: orBlock(command), onFailure: 'block' } : handler;
    }),
  agents: exportCodex,
});

function profileFile(): string {
  return join(homeOf(codex), 'tiergate.config.toml');
}

/** Codex picks its tools by the start of a model's name, and gives a plain `auto` no `apply_patch`. */
function gatewayProfile(url: string, { models }: Policy): string {
  return `# ${PROFILE_MARK}
model = ${JSON.stringify(`${modelFor(models, 'fast', codex.id)}-auto`)}
model_provider = "tiergate"

[model_providers.tiergate]
name = "Tiergate"
base_url = ${JSON.stringify(`${url}/v1`)}
wire_api = "responses"
`;
}

async function obstacle({ cwd }: Site): Promise<Obstacle | undefined> {
  const listed = await listHooks(cwd);
  if (!listed) return { unknown: '"codex" could not be asked whether it trusts the hooks; see /hooks in Codex' };
  const own = listed.filter(({ command }) => / hook codex\b/.test(stringOf(command)));
  if (own.length === 0)
    return 'Codex loads none of the hooks here: "features.hooks" is off, or a project that holds them is not trusted';
  const skipped = own.filter(
    ({ enabled, trustStatus }) => !enabled || !/^(?:trusted|managed)$/.test(stringOf(trustStatus)),
  );
  if (skipped.length === 0) return undefined;
  const states = new Set(skipped.map(({ enabled, trustStatus }) => (enabled ? trustStatus : 'disabled')));
  return `Codex skips ${skipped.length} of the ${own.length} hooks (${[...states].join(', ')}); trust and enable them with /hooks in Codex`;
}

export const installCodex: Installer = {
  ...hooks,
  edits(site, wanted) {
    const edits = hooks.edits(site, wanted);
    // All projects share the profile, so it stays until the user's hooks go.
    const hooksFile = join(homeOf(codex), FILES.user);
    const isLast = edits.some(
      ({ file, before, after, ownPart }) => file === hooksFile && before !== after && !(after && ownPart(after)),
    );
    if (wanted?.gateway === undefined && !isLast) return edits;
    const profile = wanted?.gateway ? gatewayProfile(wanted.gateway, wanted.policy) : undefined;
    return [...edits, ownFileEdit(profileFile(), profile, PROFILE_MARK)];
  },
  obstacle,
  gateway: {
    wire: 'openai-responses',
    next: () => 'Start Codex with "codex -p tiergate".',
    urlInUse: () => /^base_url = "(.+)\/v1"/m.exec(readSettings(profileFile()) ?? '')?.[1],
    only: 'under "codex -p tiergate"',
  },
  next: 'The guard is off until you trust its hooks: open /hooks in Codex.',
};
