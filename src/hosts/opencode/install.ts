import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tryParseJson } from '../../json.js';
import { textOf } from '../../json-fields.js';
import { homeOf } from '../home.js';
import type { Installer } from '../install/installer.js';
import { askProgram } from '../install/program.js';
import type { HostModel } from '../plugins/gear-models.js';
import { installedPlugin, loaderEdits, type PluginFolders } from '../plugins/loader.js';
import { opencode } from './host.js';
import type { guard } from './plugin.js';

const SHOW_CONFIG = ['debug', 'config'];

function modelNamed(name: string): HostModel {
  const [provider = '', ...rest] = name.split('/');
  return { provider, id: rest.join('/') };
}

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
  /** The plugin adds the members to OpenCode's config, which so shows whether it has loaded. */
  async obstacle(site) {
    // A guard that only watches adds none.
    if (installedPlugin(folders(), site).settings.watch) return undefined;
    const answer = await askProgram('opencode', SHOW_CONFIG, site.cwd);
    if ('unknown' in answer) return answer;
    if (/"tiergate-[^"]+": *\{/.test(answer.stdout)) return undefined;
    return `OpenCode does not load the guard here. Is OPENCODE_PURE set? ${answer.fault}`.trim();
  },
  async gears({ cwd }, { models }) {
    const config = await askProgram('opencode', SHOW_CONFIG, cwd);
    const usual = 'stdout' in config && textOf(tryParseJson(config.stdout)?.model);
    const listed = usual && (await askProgram('opencode', ['models'], cwd));
    if (!listed || 'unknown' in listed) return undefined;
    const choices = { usual: modelNamed(usual), available: listed.stdout.split(/\s+/).map(modelNamed) };
    return (await import('../plugins/gear-models.js')).describeGears(models, 'opencode', choices, Date.now());
  },
  next: 'Restart OpenCode.',
};
