import { runProgram } from '../../src/cli/program.js';
import { fileEvent, shellEvent } from '../../src/hosts/hooks/tools.js';
import type { Host } from '../../src/hosts/host.js';
import { hookInstaller } from '../../src/hosts/install/hook-installer.js';
import { groupedEntries } from '../../src/hosts/install/hook-layout.js';
import { markdownAgents } from '../../src/hosts/markdown-agents.js';
import { HOSTS } from '../../src/hosts/registry.js';

// The whole command, with one more host. registry.test.ts bundles and runs it.

const agents = (policy) => markdownAgents(policy, 'acme', { read: ['look'], write: ['put'], shell: ['sh'], web: [] });

const acme: Host = {
  id: 'acme',
  name: 'Acme',
  can: { ask: false, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.acme\/hooks\.json/],
  home: { folder: '.acme' },
  installer: async () => ({
    ...hookInstaller({
      ...{ host: acme, files: { user: 'hooks.json', project: '.acme/hooks.json' }, agents },
      entries: (command) => groupedEntries(['UserPromptSubmit', 'PreToolUse'], '.*', () => ({ command })),
      probeFields: { tool_name: 'sh' },
    }),
    next: 'Restart Acme.',
  }),
  hooks: async () => ({
    eventsOfTool: (tool, input, call) => [tool === 'sh' ? shellEvent(input.command, call) : fileEvent(input, call)],
  }),
  exporter: async () => agents,
};

HOSTS.push(acme);
void runProgram(process.argv.slice(2));
