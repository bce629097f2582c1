import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { PROBE_SESSION } from '../../guard/session/session.js';
import { forgetSession } from '../../guard/session/store.js';
import type { Policy } from '../../policy/policy.js';
import type { Host } from '../host.js';
import type { Site } from './installer.js';
import { pendingEdits } from './site.js';

export interface Checkup {
  host: string;
  scope: 'project' | 'user';
  ok: boolean;
  /** The denial that fired, or what is wrong. */
  detail: string;
}

/** Every policy denies an agent that confirms its own task. The command is only judged, never run. */
async function probe(host: Host, site: Site): Promise<string | undefined> {
  const session = `${PROBE_SESSION}${randomUUID()}`;
  try {
    return await (await host.installer()).denial(site, { session, command: 'tiergate confirm' });
  } finally {
    forgetSession(site.workspace.localDir, { host: host.id, session });
  }
}

async function faultOrDenial(host: Host, site: Site, policy: Policy): Promise<Pick<Checkup, 'ok' | 'detail'>> {
  const install = `"tiergate install ${host.id}${site.user ? ' --user' : ''}"`;
  const installer = await host.installer();
  const isAs = (watch: boolean): boolean => pendingEdits(installer, site, { policy, watch }).length === 0;
  if (isAs(true)) return { ok: false, detail: `it only watches, and denies nothing; run ${install} to enforce` };
  const denial = await probe(host, site);
  if (!denial) return { ok: false, detail: `the installed guard let a forbidden command through; run ${install}` };
  if (!isAs(false))
    return { ok: false, detail: `it denies, but its files are not what this policy and package give; run ${install}` };
  return { ok: true, detail: 'the installed guard denied a forbidden command' };
}

/** Nothing if the guard is not installed at this site. */
async function checkSite(host: Host, site: Site, policy: Policy): Promise<Checkup | undefined> {
  const scope = site.user ? 'user' : 'project';
  try {
    if (pendingEdits(await host.installer(), site).length === 0) return undefined;
    return { host: host.id, scope, ...(await faultOrDenial(host, site, policy)) };
  } catch (error) {
    return { host: host.id, scope, ok: false, detail: (error as Error).message };
  }
}

/** The project's install and the user's, whichever exist. */
export async function checkHost(host: Host, site: Site, policy: Policy): Promise<Checkup[]> {
  const checkups: Checkup[] = [];
  for (const user of [false, true]) {
    const checkup = await checkSite(host, { ...site, user }, policy);
    if (checkup) checkups.push(checkup);
  }
  // In the home folder the two share their files, so a sound install looks like a broken one of the other kind.
  const sound = checkups.filter(({ ok }) => ok);
  return site.workspace.project === homedir() && sound.length > 0 ? sound : checkups;
}
