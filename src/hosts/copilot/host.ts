import type { Host } from '../host.js';

export const HOOK_FILES = { user: 'hooks/tiergate.json', project: '.github/hooks/tiergate.json' };

export const copilot: Host = {
  id: 'copilot',
  name: 'Copilot CLI',
  can: { ask: true, holdFinish: true, setLeadModel: false },
  ownFiles: [
    /\.github\/(?:hooks|(?:hooks|agents)\/tiergate[^/]*|copilot\/settings(?:\.local)?\.json)/,
    /\.copilot(?:\/settings\.json|\/hooks|\/(?:hooks|agents)\/tiergate[^/]*)?/,
  ],
  home: { folder: '.copilot', variable: 'COPILOT_HOME' },
  noteFolders: ['.copilot/session-state'],
  hookFiles: HOOK_FILES,
  borrows: {
    from: 'claude-code',
    isOwnEvent: (event) => 'timestamp' in event && !('permission_mode' in event),
  },
  installer: async () => (await import('./install.js')).installCopilot,
  hooks: async () => (await import('./hook.js')).COPILOT,
  exporter: async () => (await import('./export.js')).exportCopilot,
};
