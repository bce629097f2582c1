import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeOf } from '../home.js';
import type { Installer } from '../install/installer.js';
import { askProgram } from '../install/program.js';
import { installedPlugin, loaderEdits, type PluginFolders } from '../plugins/loader.js';
import { pi } from './host.js';

type Listener = (event: object, context: object) => Promise<{ reason?: string } | undefined>;

function folders(): PluginFolders {
  return {
    host: 'pi',
    user: join(homeOf(pi), 'extensions'),
    project: '.pi/extensions',
    withoutPackage: "(pi, refuse) => pi.on('tool_call', (_, { cwd }) => refuse(cwd))",
  };
}

export const installPi: Installer = {
  edits: (site, wanted) => loaderEdits(folders(), site, wanted),
  /** Loads the module that the installed file names, and calls it as Pi would. */
  async denial(site, { session, command }) {
    const { module, settings } = installedPlugin(folders(), site);
    const listeners = new Map<string, Listener>();
    createRequire(module)(fileURLToPath(module)).guard({ on: listeners.set.bind(listeners) }, settings);
    const sessionManager = { getSessionId: () => session, getSessionFile: () => undefined };
    const ui = { setStatus: () => {}, notify: () => {}, select: async () => undefined };
    const context = { cwd: site.workspace.project, hasUI: true, ui, sessionManager };
    return (await listeners.get('tool_call')?.({ toolName: 'bash', toolCallId: session, input: { command } }, context))
      ?.reason;
  },
  /** In this mode Pi prints the status that the guard sets as a session starts. With no input it asks no model. */
  async obstacle({ cwd }) {
    const answer = await askProgram('pi', ['--mode', 'rpc', '--no-session', '--offline'], cwd);
    if ('unknown' in answer) return answer;
    if (answer.stdout.includes('"statusKey":"tiergate"')) return undefined;
    return `Pi does not load the guard here. Is it switched off in "pi config"? ${answer.fault}`.trim();
  },
  next: 'Start Pi, or run /reload in it.',
};
