import type { Host } from '../host.js';

export const HOOK_FILES = {
  user: 'settings.json',
  project: '.claude/settings.json',
  local: '.claude/settings.local.json',
};

export const claudeCode: Host = {
  id: 'claude-code',
  name: 'Claude Code',
  program: 'claude',
  can: { ask: true, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.claude(?:\/settings(?:\.local)?\.json|\/agents\/tiergate[^/]*)?/],
  home: { folder: '.claude', variable: 'CLAUDE_CONFIG_DIR' },
  noteFolders: ['.claude/plans', '.claude/projects'],
  hookFiles: HOOK_FILES,
  installer: async () => (await import('./install.js')).installClaudeCode,
  callMarks: async () => (await import('./call-marks.js')).callMarks,
  hooks: async () => (await import('./hook.js')).CLAUDE_CODE,
  transcripts: async () => (await import('./transcript.js')).transcripts,
  exporter: async () => (await import('./export.js')).exportClaudeCode,
  preset: async () => (await import('./preset.js')).preset,
};
