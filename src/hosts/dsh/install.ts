import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { compose } from '../../compose.js';
import { fieldsOf, objectsOf, textOf } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { namesIn } from '../../storage/folder.js';
import { homeOf } from '../home.js';
import { editOf, readSettings } from '../install/files.js';
import type { Installer, Obstacle, SettingsEdit, Site, Wanted } from '../install/installer.js';
import { askProgram } from '../install/program.js';
import { dshConfig } from './config.js';
import { dsh } from './host.js';
import { Patch, type PluginRow } from './patch.js';
import type { Config } from './plugin.js';
import { MOST_PROFILES, profilesNeeded, selectedDomains } from './profiles.js';

const PATCH_FILE = 'cordis.patch.yml';
const NEW_FILE = '# Created by "tiergate install dsh".\n\n[]\n';
const USUAL_PROFILE = 'web';
const PLUGIN_ID = 'tiergate';

type Listener = (call: object, next: () => object) => Promise<{ reason?: string }>;

function profileFile(profile: string): string {
  return join(homeOf(dsh), 'profiles', profile, PATCH_FILE);
}

/** The profile that was named, or else all that there are. */
function profilesOf({ profile }: Site): string[] {
  const present = namesIn(join(homeOf(dsh), 'profiles')).filter((name) => !/^(?:\.|node_modules$)/.test(name));
  return profile ? [profile] : present.length > 0 ? present : [USUAL_PROFILE];
}

/** The files whose AgentTeams config takes effect. The home's applies to every profile, and replaces a profile's whole. */
function patchFiles(site: Site): string[] {
  const shared = join(homeOf(dsh), PATCH_FILE);
  const isShared = site.user || /\bid: *["']?(?:agent-teams|tiergate)\b/.test(readSettings(shared) ?? '');
  return isShared ? [shared] : profilesOf(site).map(profileFile);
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
  patch.addPlugin({ id: PLUGIN_ID, name: pathToFileURL(join(dist, 'dsh.js')).href, config });
}

function patchEdit(file: string, site: Site, wanted?: Wanted): SettingsEdit {
  const change = (text: string | undefined): string | undefined => {
    // A file that Tiergate never touched is not its to find fault with.
    if (!wanted && !/tiergate/i.test(text ?? '')) return text;
    const patch = new Patch(file, text ?? NEW_FILE);
    if (!patch.removeOwn() && !wanted) return text;
    if (wanted) addGuard(patch, site, wanted);
    const after = patch.toString();
    return after === NEW_FILE ? undefined : after;
  };
  return editOf(file, change, (text) => new Patch(file, text).ownPart());
}

/** Asks DSH for the profile as it would load it. A profile that DSH has yet to make is not made for this. */
async function obstacleIn(profile: string, { cwd }: Site): Promise<Obstacle | undefined> {
  if (!existsSync(join(dirname(profileFile(profile)), 'package.json'))) return undefined;
  const answer = await askProgram('dsh', ['--profile', profile, '--dump-config'], cwd);
  if ('unknown' in answer) return answer;
  const rows = answer.fault ? [] : objectsOf(parse(answer.stdout, { logLevel: 'silent' }));
  if (rows.some(({ id, disabled }) => id === PLUGIN_ID && !disabled)) return undefined;
  const remedy = `Run "tiergate install dsh", and remove any entry that disables "${PLUGIN_ID}".`;
  return `DSH does not load the guard in its profile "${profile}". ${answer.fault || remedy}`;
}

export const installDsh: Installer = {
  edits(site, wanted) {
    const files = patchFiles(site);
    // The plugin must load once, so one in the home's file replaces those in the profiles'.
    const replaced =
      wanted || !site.user
        ? profilesOf(site)
            .map(profileFile)
            .filter((file) => !files.includes(file))
        : [];
    return [...files.map((file) => patchEdit(file, site, wanted)), ...replaced.map((file) => patchEdit(file, site))];
  },
  async obstacle(site) {
    const obstacles = await Promise.all(profilesOf(site).map((profile) => obstacleIn(profile, site)));
    return obstacles.find((each) => typeof each === 'string') ?? obstacles.find(Boolean);
  },
  /** Loads the plugin that the patch names, and calls it as DSH would. */
  async denial(site, { session, command }) {
    const rows = patchFiles(site).map((file) => {
      const row = new Patch(file, readSettings(file) ?? '').plugin();
      if (row) return row;
      throw new InputError({ file, cause: 'does not insert the plugin', remedy: 'Run "tiergate install dsh".' });
    });
    const [row] = rows as [PluginRow];
    const listeners = new Map<string, Listener>();
    createRequire(row.name)(fileURLToPath(row.name)).apply(
      { on: listeners.set.bind(listeners), get: () => undefined, registry: new Map() },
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
  guardsAllProjects: true,
  next: 'Restart DSH. Install again after you first use another profile, or install with --user.',
};
