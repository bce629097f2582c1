import type { Host } from '../host.js';

export const HOOK_FILES = { user: 'hooks.json', project: '.cursor/hooks.json' };

export const cursor: Host = {
  id: 'cursor',
  name: 'Cursor',
  program: 'cursor-agent',
  // Before a tool call, Cursor accepts the answer `ask` and runs the tool anyway.
  can: { ask: false, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.cursor(?:\/hooks\.json|\/agents\/tiergate[^/]*)?/],
  home: { folder: '.cursor' },
  noteFolders: ['.cursor/plans', '.cursor/projects'],
  hookFiles: HOOK_FILES,
  borrows: {
    from: 'claude-code',
    isOwnEvent: (event) => 'cursor_version' in event || 'workspace_roots' in event || 'conversation_id' in event,
  },
  installer: async () => (await import('./install.js')).installCursor,
  hooks: async () => (await import('./hook.js')).CURSOR,
  exporter: async () => (await import('./export.js')).exportCursor,
};
