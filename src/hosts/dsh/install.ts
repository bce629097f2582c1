import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { compose } from '../../compose.js';
import { fieldsOf, textOf } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { namesIn } from '../../storage/folder.js';
import { editOf, readSettings } from '../install/files.js';
import type { Installer, Site, Wanted } from '../install/installer.js';
import { dshConfig } from './config.js';
import { Patch } from './patch.js';
import type { Config } from './plugin.js';
import { MOST_PROFILES, profilesNeeded, selectedDomains } from './profiles.js';

const PATCH_FILE = 'cordis.patch.yml';
const NEW_FILE = '# Created by "tiergate install dsh".\n\n[]\n';
const USUAL_PROFILE = 'web';

type Listener = (call: object, next: () => object) => Promise<{ reason?: string }>;

/** The file whose AgentTeams config takes effect: the home's replaces a profile's whole. */
function patchFile({ profile, user }: Site): string {
  const home = process.env.DSH_HOME || join(homedir(), '.dsh');
  const shared = join(home, PATCH_FILE);
  if (user || /\bid: *["']?agent-teams\b/.test(readSettings(shared) ?? '')) return shared;
  const profiles = join(home, 'profiles');
  const present = namesIn(profiles).filter((name) => !/^(?:\.|node_modules$)/.test(name));
  return join(profiles, profile ?? (present.length === 1 ? String(present[0]) : USUAL_PROFILE), PATCH_FILE);
}

/** Beside the user's own profiles, those of every domain may not fit. The default domain's serve every task. */
function domainsThatFit(policy: Policy, patch: Patch): string[] {
  const room = MOST_PROFILES - Object.keys(fieldsOf(patch.setting('profiles'))).length;
  const fewest = [policy.levels.defaultDomain];
  const cause = `AgentTeams allows ${MOST_PROFILES} profiles, and yours leave room for ${room}`;
  return (
    [selectedDomains(policy), fewest].find((domains) => profilesNeeded(domains) <= room) ??
    patch.refuseSetting('profiles', cause, `Tiergate needs ${profilesNeeded(fewest)}.`)
  );
}

function addGuard(patch: Patch, { dist }: Site, { policy, watch }: Wanted): void {
  const domains = domainsThatFit(policy, patch);
  const config: Config = { domains, stateDir: textOf(patch.setting('stateDir')), ...(watch && { watch }) };
  const targets = { dsh: { ...policy.levels.targets.dsh, domains } };
  const teams = dshConfig({ ...policy, levels: { ...policy.levels, targets } }, compose(policy));
  const largest = Math.max(...Object.values(teams.profiles).map(({ members }) => members.length));
  if (Number(patch.setting('maxMembers') ?? largest) < largest)
    patch.refuseSetting('maxMembers', `maxMembers is below the ${largest} members of a T3 team`, 'Raise it.');
  if (!watch) patch.addTeams(teams);
  patch.addPlugin({ id: 'tiergate', name: pathToFileURL(join(dist, 'dsh.js')).href, config });
}

export const installDsh: Installer = {
  edits(site, wanted) {
    const file = patchFile(site);
    return [
      editOf(
        file,
        (text) => {
          const patch = new Patch(file, text ?? NEW_FILE);
          if (!patch.removeOwn() && !wanted) return text;
          if (wanted) addGuard(patch, site, wanted);
          const after = patch.toString();
          return after === NEW_FILE ? undefined : after;
        },
        (text) => new Patch(file, text).ownPart(),
      ),
    ];
  },
  /** Loads the plugin that the patch names, and calls it as DSH would. */
  async denial(site, { session, command }) {
    const file = patchFile(site);
    const row = new Patch(file, readSettings(file) ?? '').plugin();
    if (!row) throw new InputError({ file, cause: 'does not insert the plugin' });
    const listeners = new Map<string, Listener>();
    createRequire(file)(fileURLToPath(row.name)).apply(
      { on: listeners.set.bind(listeners), get: () => undefined },
      row.config,
    );
    const agent = { session: { header: { id: session, cwd: site.workspace.project } } };
    return (
      await listeners.get('tools/pre-execute')?.(
        { name: 'bash', callId: session, arguments: { command }, agent },
        () => ({}),
      )
    )?.reason;
  },
  next: 'Restart DSH.',
};
