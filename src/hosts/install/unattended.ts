import { basename } from 'node:path';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import type { Host } from '../host.js';
import { HOSTS, hostNamed } from '../registry.js';
import { checkGuard } from './doctor.js';
import type { Site } from './installer.js';
import { pendingEdits } from './site.js';

/** For each install that covers this project, whether it only watches. */
async function installsIn(site: Site, policy: Policy): Promise<boolean[]> {
  const installers = await Promise.all(HOSTS.map((host) => host.installer()));
  return installers.flatMap((installer) =>
    [false, true].flatMap((user) => {
      try {
        if (pendingEdits(installer, { ...site, user }).length === 0) return [];
        return pendingEdits(installer, { ...site, user }, { policy, watch: true }).length === 0;
      } catch (error) {
        // Settings that cannot be read may hold the guard.
        if (error instanceof InputError) return false;
        throw error;
      }
    }),
  );
}

/** The host that a command starts, also through `env` or `npx`. */
function hostStartedBy(command: readonly string[]): Host | undefined {
  const word = command.find((each) => !/^(?:env|npx|bunx|-.*|\w+=.*)$/.test(each)) ?? '';
  const name = basename(word).replace(/@.*|\.(?:exe|cmd)$/, '');
  return HOSTS.find(({ id, program }) => name === id || name === program);
}

/**
 * How the guard gets into an agent that `run` starts in a copy of the project. If any host guards the project, this one
 * must too, and where no argument can make it so, its own install must be sound.
 */
export async function guardFor(
  { preset, command = [] }: { preset?: string; command?: readonly string[] },
  site: Site,
  policy: Policy,
): Promise<{ guardArgs?: string[]; warning?: string }> {
  const installs = await installsIn(site, policy);
  if (installs.length === 0) return {};
  const host = preset ? hostNamed(preset) : hostStartedBy(command);
  if (!host)
    return {
      warning: `"${command[0]}" is not a host, so the guard may not see what it does. Its result is still graded and reviewed.`,
    };
  const watch = installs.every(Boolean);
  const guardArgs = await (await host.preset?.())?.guardArgs?.({ ...site, watch });
  if (guardArgs || watch) return { guardArgs };
  // Hooks in the project's own files are not trusted in a copy.
  const flag = host.hookFiles ? ' --user' : '';
  const checkups = (await checkGuard(host, site, policy)).filter(({ scope }) => !flag || scope === 'user');
  if (checkups.some(({ ok }) => ok)) return {};
  throw new InputError({
    cause: `this project is guarded, and ${host.name} would run unguarded: ${checkups[0]?.detail ?? 'no install covers a copy of the project'}`,
    remedy: `Run "tiergate install ${host.id}${flag}", and check it with "tiergate doctor ${host.id}".`,
  });
}
