import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeOf } from '../home.js';
import type { Installer } from '../install/installer.js';
import { askProgram, type ProgramAnswer } from '../install/program.js';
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

const STATUS = /"statusKey":"tiergate","statusText":("(?:[^"\\]|\\.)*")/;

/** In this mode Pi prints the status that the guard sets as a session starts. With no input it asks no model. */
function startedIn(cwd: string): Promise<ProgramAnswer> {
  return askProgram('pi', ['--mode', 'rpc', '--no-session', '--offline'], cwd);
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
  async obstacle({ cwd }) {
    const answer = await startedIn(cwd);
    if ('unknown' in answer) return answer;
    if (STATUS.test(answer.stdout)) return undefined;
    const remedy = 'Run "tiergate install pi", and check that "pi config" does not switch it off.';
    return `Pi does not load the guard here. ${answer.fault || remedy}`;
  },
  async gears({ cwd }) {
    const answer = await startedIn(cwd);
    const status = 'stdout' in answer && STATUS.exec(answer.stdout)?.[1];
    return status ? /: (.+)/.exec(JSON.parse(status))?.[1] : undefined;
  },
  next: 'Start Pi, or run /reload in it.',
};
