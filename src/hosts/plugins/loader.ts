import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hashOf } from '../../policy/hash.js';
import { InputError } from '../../problems.js';
import { AS_DEPENDENCY, isDependency } from '../install/dependency.js';
import { ownFileEdit, readSettings } from '../install/files.js';
import type { SettingsEdit, Site, Wanted } from '../install/installer.js';
import { mainCheckout } from '../project-list.js';
import type { PluginSettings } from './scope.js';

const FILE = 'tiergate.js';
const LOADS = /^const settings = (.+);\n[\s\S]*?import\((".+?")\)/m;

/** A host that loads each script in a folder of the user's, and in one of the project's. */
export interface PluginFolders {
  /** The host's id, which is also the name of the plugin's module in the package. */
  host: string;
  user: string;
  /** Two levels below the project's top. */
  project: string;
  /** A function of the host's argument and `refuse`, which throws if its folder is guarded. It passes each tool call to that. */
  withoutPackage: string;
}

function markOf({ host }: PluginFolders): string {
  return `Written by "tiergate install ${host}". "tiergate uninstall ${host}" removes it.`;
}

/** If the package is gone, the host must neither run unguarded in this project nor fail to start in another. */
function loaderText(folders: PluginFolders, module: string, settings: PluginSettings): string {
  return `// ${markOf(folders)}
const settings = ${JSON.stringify(settings)};
const withoutPackage = ${folders.withoutPackage};
export default (host) =>
  import(${JSON.stringify(module)}).then(
    ({ guard }) => guard(host, settings),
    (error) =>
      withoutPackage(host, (cwd) => {
        const inside = \`\${cwd}/\`.replaceAll('\\\\', '/').startsWith(\`\${settings.project}/\`.replaceAll('\\\\', '/'));
        if (!settings.watch && (inside || !settings.project))
          throw new Error(\`Tiergate cannot be loaded, so no tool may run. Install it again: \${error.message}\`);
      }),
  );
`;
}

/**
 * Only the user's folder loads from every subfolder and worktree, and with no question of trust. So a project's loader
 * goes there too, and acts in that project alone.
 */
function userLoader(folders: PluginFolders, { user, workspace }: Site): { file: string; project?: string } {
  const project = user ? undefined : mainCheckout(workspace.project);
  return { file: join(folders.user, project ? `tiergate-${hashOf(project).slice(0, 12)}.js` : FILE), project };
}

/** A project that depends on Tiergate also gets a loader that it can commit, for those who have not run `install`. */
export function loaderEdits(folders: PluginFolders, site: Site, wanted?: Wanted): SettingsEdit[] {
  const { file, project } = userLoader(folders, site);
  const [module, mark, watch] = [`${folders.host}.js`, markOf(folders), wanted?.watch];
  const own = wanted && loaderText(folders, pathToFileURL(join(site.dist, module)).href, { project, watch });
  if (site.user) return [ownFileEdit(file, own, mark)];
  const shared = wanted && isDependency(site) && loaderText(folders, `../../${AS_DEPENDENCY}/${module}`, { watch });
  return [
    ownFileEdit(file, own, mark),
    ownFileEdit(join(site.workspace.project, folders.project, FILE), shared || undefined, mark),
  ];
}

/** The module that the installed loader names, and its settings. */
export function installedPlugin(folders: PluginFolders, site: Site): { module: URL; settings: PluginSettings } {
  const { file: own } = userLoader(folders, site);
  for (const file of [own, join(site.workspace.project, folders.project, FILE)]) {
    const text = readSettings(file) ?? '';
    const [, settings, module] = LOADS.exec(text) ?? [];
    if (settings && module)
      return { module: new URL(JSON.parse(module), pathToFileURL(file)), settings: JSON.parse(settings) };
  }
  throw new InputError({
    file: own,
    cause: 'is missing or out of date',
    remedy: `Run "tiergate install ${folders.host}".`,
  });
}
