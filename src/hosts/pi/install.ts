import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../problems.js';
import { AS_DEPENDENCY, isDependency } from '../install/dependency.js';
import { ownFileEdits, readSettings } from '../install/files.js';
import type { Installer, Site } from '../install/installer.js';

const FILE = 'tiergate.js';
const MARK = 'Written by "tiergate install pi". "tiergate uninstall pi" removes it.';
const REEXPORT = /^export \{ (?:(\w+) as )?default \} from (".+");/m;

type Listener = (event: object, context: object) => Promise<{ reason?: string } | undefined>;

function folderOf({ user, workspace }: Site): string {
  const agentDir = process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|\/)/, homedir) || join(homedir(), '.pi/agent');
  return join(user ? agentDir : join(workspace.project, '.pi'), 'extensions');
}

export const installPi: Installer = {
  edits(site, wanted) {
    const exported = wanted?.watch ? 'watching as default' : 'default';
    const module = isDependency(site) ? `../../${AS_DEPENDENCY}/pi.js` : join(site.dist, 'pi.js');
    const text = `// ${MARK}\nexport { ${exported} } from ${JSON.stringify(module)};\n`;
    return ownFileEdits(folderOf(site), wanted ? [{ path: FILE, text }] : [], MARK);
  },
  /** Loads the module that the installed file names, and calls it as Pi would. */
  async denial(site, { session, command }) {
    const file = join(folderOf(site), FILE);
    const [, exported = 'default', path] = REEXPORT.exec(readSettings(file) ?? '') ?? [];
    if (!path) throw new InputError({ file, cause: 'names no extension' });
    const listeners = new Map<string, Listener>();
    createRequire(file)(JSON.parse(path))[exported]({
      on: listeners.set.bind(listeners),
    });
    const sessionManager = { getSessionId: () => session, getSessionFile: () => undefined };
    const context = { cwd: site.workspace.project, hasUI: false, ui: { setStatus: () => {} }, sessionManager };
    return (await listeners.get('tool_call')?.({ toolName: 'bash', toolCallId: session, input: { command } }, context))
      ?.reason;
  },
  next: "Start Pi in the project's top folder, or run /reload in it.",
};
