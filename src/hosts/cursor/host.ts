import type { Host } from '../host.js';

export const cursor: Host = {
  id: 'cursor',
  name: 'Cursor',
  // Before a tool call, Cursor accepts the answer `ask` and runs the tool anyway.
  program: 'cursor-agent',
  can: { ask: false, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.cursor(?:\/hooks\.json|\/agents\/tiergate[^/]*)?/],
  home: { folder: '.cursor' },
  noteFolders: ['.cursor/plans', '.cursor/projects'],
  borrows: {
    from: 'claude-code',
    isOwnEvent: (event) => 'cursor_version' in event || 'workspace_roots' in event || 'conversation_id' in event,
    userFile: 'hooks.json',
    projectFile: '.cursor/hooks.json',
  },
  installer: async () => (await import('./install.js')).installCursor,
  hooks: async () => (await import('./hook.js')).CURSOR,
  exporter: async () => (await import('./export.js')).exportCursor,
};
