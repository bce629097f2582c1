import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { worktreeOf } from '../../guard/session/places.js';
import { loadSetting, PROBE_SESSION } from '../../guard/session/session.js';
import { forgetSession, lastChange } from '../../guard/session/store.js';
import type { Policy } from '../../policy/policy.js';
import { findWorkspace } from '../../storage/workspace.js';
import type { Host } from '../host.js';
import { mainCheckout } from '../project-list.js';
import { HOSTS } from '../registry.js';
import { gearsInEffect } from './gears.js';
import type { Installer, Site } from './installer.js';
import { pendingEdits } from './site.js';

interface GuardState {
  ok: boolean;
  /** The denial that fired, or what is wrong. */
  detail: string;
  /** What the real program could not be asked. */
  unknown?: string;
  watch?: true;
}

export interface Checkup extends GuardState {
  host: string;
  scope: 'project' | 'user';
  /** When a session of the host last changed a task in this project. */
  lastHeard: string | null;
  /** The same for the other hosts that run its hooks, of those that were heard from. */
  borrowers: Record<string, string>;
  gears?: string;
}

function lastHeardFrom({ id }: Host, { workspace }: Site): string | null {
  const at = lastChange(workspace.localDir, id);
  return at ? new Date(at).toISOString() : null;
}

/** Every policy denies an agent that confirms its own task. The command is only judged, never run. */
async function probe(host: Host, installer: Installer, site: Site): Promise<string | undefined> {
  const session = `${PROBE_SESSION}${randomUUID()}`;
  try {
    return await installer.denial(site, { session, command: 'tiergate confirm' });
  } finally {
    forgetSession(site.workspace.localDir, { host: host.id, session });
  }
}

async function guardState(host: Host, installer: Installer, site: Site, policy: Policy): Promise<GuardState> {
  const install = `"tiergate install ${host.id}${site.user ? ' --user' : ''}"`;
  const isAs = (watch: boolean): boolean => pendingEdits(installer, site, { policy, watch }).length === 0;
  const obstacle = await installer.obstacle?.(site);
  if (typeof obstacle === 'string') return { ok: false, detail: obstacle };
  if (isAs(true))
    return { ok: false, watch: true, detail: `it only watches, and denies nothing; run ${install} to enforce` };
  if (!(await probe(host, installer, site)))
    return { ok: false, detail: `the installed guard let a forbidden command through; run ${install}` };
  if (!isAs(false))
    return { ok: false, detail: `it denies, but its files are not what this policy and package give; run ${install}` };
  return { ok: true, detail: 'the installed guard denied a forbidden command', ...obstacle };
}

/** In a worktree, an install that only the main checkout has may be the one that loads, or the one that is missed. */
function mainSiteOf(site: Site): Site[] {
  const { project } = site.workspace;
  return worktreeOf(project) ? [{ ...site, workspace: findWorkspace({ cwd: mainCheckout(project) }) }] : [];
}

/** Nothing if the guard is not installed at this site. */
async function checkSite(host: Host, site: Site, policy: Policy): Promise<Checkup | undefined> {
  const installer = await host.installer();
  const borrowers = HOSTS.filter(({ borrows }) => borrows?.from === host.id).map((other) => [
    other.id,
    lastHeardFrom(other, site),
  ]);
  const about = {
    host: host.id,
    scope: site.user ? 'user' : 'project',
    lastHeard: lastHeardFrom(host, site),
    borrowers: Object.fromEntries(borrowers.filter(([, at]) => at)),
  } as const;
  try {
    const installed = [site, ...mainSiteOf(site)].find((each) => pendingEdits(installer, each).length > 0);
    if (!installed) return undefined;
    const ownPolicy = installed === site ? policy : (await loadSetting(installed.workspace)).policy;
    return { ...about, ...(await guardState(host, installer, installed, ownPolicy)) };
  } catch (error) {
    return { ...about, ok: false, detail: (error as Error).message };
  }
}

/** The project's install and the user's, whichever exist. */
export async function checkGuard(host: Host, site: Site, policy: Policy): Promise<Checkup[]> {
  const checkups: Checkup[] = [];
  for (const user of [false, true]) {
    const checkup = await checkSite(host, { ...site, user }, policy);
    if (checkup) checkups.push(checkup);
  }
  // In the home folder the two share their files, so a sound install looks like a broken one of the other kind.
  const sound = checkups.filter(({ ok }) => ok);
  return site.workspace.project === homedir() && sound.length > 0 ? sound : checkups;
}

/** The same, with the gears of each install that works. */
export async function checkHost(host: Host, site: Site, policy: Policy): Promise<Checkup[]> {
  const checkups = await checkGuard(host, site, policy);
  for (const checkup of checkups.filter(({ ok }) => ok))
    checkup.gears = await gearsInEffect(host, await host.installer(), site, policy);
  return checkups;
}
