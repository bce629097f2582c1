import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import type { HostName } from '../../guard/ledger-entries.js';
import { PROBE_SESSION } from '../../guard/session/session.js';
import { forgetSession } from '../../guard/session/store.js';
import type { Policy } from '../../policy/policy.js';
import { INSTALLERS, pendingEdits } from './hosts.js';
import type { Site } from './installer.js';

export interface Checkup {
  host: HostName;
  scope: 'project' | 'user';
  ok: boolean;
  /** The denial that fired, or what is wrong. */
  detail: string;
}

/** Every policy denies an agent that confirms its own task. The command is only judged, never run. */
async function probe(host: HostName, site: Site): Promise<string | undefined> {
  const session = `${PROBE_SESSION}${randomUUID()}`;
  try {
    return await INSTALLERS[host].denial(site, { session, command: 'tiergate confirm' });
  } finally {
    forgetSession(site.workspace.localDir, { host, session });
  }
}

async function faultOrDenial(host: HostName, site: Site, policy: Policy): Promise<Pick<Checkup, 'ok' | 'detail'>> {
  const install = `"tiergate install ${host}${site.user ? ' --user' : ''}"`;
  const isAs = (watch: boolean): boolean => pendingEdits(host, site, { policy, watch }).length === 0;
  if (isAs(true)) return { ok: false, detail: `it only watches, and denies nothing; run ${install} to enforce` };
  const denial = await probe(host, site);
  if (!denial) return { ok: false, detail: `the installed guard let a forbidden command through; run ${install}` };
  if (!isAs(false))
    return { ok: false, detail: `it denies, but its files are not what this policy and package give; run ${install}` };
  return { ok: true, detail: 'the installed guard denied a forbidden command' };
}

/** Nothing if the guard is not installed at this site. */
async function checkSite(host: HostName, site: Site, policy: Policy): Promise<Checkup | undefined> {
  const scope = site.user ? 'user' : 'project';
  try {
    if (pendingEdits(host, site).length === 0) return undefined;
    return { host, scope, ...(await faultOrDenial(host, site, policy)) };
  } catch (error) {
    return { host, scope, ok: false, detail: (error as Error).message };
  }
}

/** The project's install and the user's, whichever exist. */
export async function checkHost(host: HostName, site: Site, policy: Policy): Promise<Checkup[]> {
  const checkups: Checkup[] = [];
  for (const user of [false, true]) {
    const checkup = await checkSite(host, { ...site, user }, policy);
    if (checkup) checkups.push(checkup);
  }
  // In the home folder the two share their files, so a sound install looks like a broken one of the other kind.
  const sound = checkups.filter(({ ok }) => ok);
  return site.workspace.project === homedir() && sound.length > 0 ? sound : checkups;
}
