import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import type { Host } from '../host.js';
import { HOSTS } from '../registry.js';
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

/**
 * The arguments that load the guard in a host that `run` starts in a copy of the project. If any host guards the
 * project, this one must too, and where no argument can make it so, its own install must be sound.
 */
export async function guardArguments(host: Host, site: Site, policy: Policy): Promise<string[]> {
  const installs = await installsIn(site, policy);
  if (installs.length === 0) return [];
  const watch = installs.every(Boolean);
  const preset = await host.preset?.();
  if (preset?.guardArgs) return preset.guardArgs({ ...site, watch });
  const checkups = watch ? [] : await checkGuard(host, site, policy);
  if (watch || checkups.some(({ ok }) => ok)) return [];
  throw new InputError({
    cause: `this project is guarded, and ${host.name} would run unguarded: ${checkups[0]?.detail ?? 'the guard is not installed in it'}`,
    remedy: `Run "tiergate install ${host.id}", and check it with "tiergate doctor ${host.id}".`,
  });
}
