import type { Host } from '../host.js';

export const qwenCode: Host = {
  id: 'qwen-code',
  name: 'Qwen Code',
  program: 'qwen',
  can: { ask: true, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.qwen(?:\/settings\.json|(?:\/agents)?\/tiergate[^/]*)?/],
  home: { folder: '.qwen', variable: 'QWEN_HOME' },
  noteFolders: ['.qwen/plans', '.qwen/projects', '.qwen/memories', '.qwen/tmp'],
  installer: async () => (await import('./install.js')).installQwenCode,
  callMarks: async () => (await import('./call-marks.js')).callMarks,
  hooks: async () => (await import('./hook.js')).QWEN_CODE,
  transcripts: async () => (await import('./transcript.js')).transcripts,
  exporter: async () => (await import('./export.js')).exportQwenCode,
};
