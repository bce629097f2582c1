import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeOf } from '../home.js';
import type { Installer } from '../install/installer.js';
import { askProgram } from '../install/program.js';
import { installedPlugin, loaderEdits, type PluginFolders } from '../plugins/loader.js';
import { opencode } from './host.js';
import type { guard } from './plugin.js';

function folders(): PluginFolders {
  return {
    host: 'opencode',
    user: join(homeOf(opencode), 'opencode/plugins'),
    project: '.opencode/plugins',
    withoutPackage: "({ directory }, refuse) => ({ 'tool.execute.before': async () => refuse(directory) })",
  };
}

export const installOpenCode: Installer = {
  edits: (site, wanted) => loaderEdits(folders(), site, wanted),
  /** Loads the module that the installed file names, and calls it as OpenCode would. */
  async denial(site, { session, command }) {
    const { module, settings } = installedPlugin(folders(), site);
    const plugin: { guard: typeof guard } = createRequire(module)(fileURLToPath(module));
    const client = { session: { get: async () => ({ data: {} }) }, tui: { showToast: async () => {} } };
    const hooks = await plugin.guard({ client, directory: site.workspace.project } as never, settings);
    return hooks['tool.execute.before']?.(
      { tool: 'bash', sessionID: session, callID: session },
      { args: { command } },
    ).then(
      () => undefined,
      (error: Error) => error.message,
    );
  },
  /** The plugin adds the members to OpenCode's agents, so their list shows whether it has loaded. */
  async obstacle({ cwd }) {
    const answer = await askProgram('opencode', ['agent', 'list'], cwd);
    if ('unknown' in answer) return answer;
    if (/^tiergate-/m.test(answer.stdout)) return undefined;
    return `OpenCode does not load the guard here. Is OPENCODE_PURE set? ${answer.fault}`.trim();
  },
  next: 'Restart OpenCode.',
};
