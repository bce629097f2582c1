import type { Host } from '../host.js';

export const codex: Host = {
  id: 'codex',
  name: 'Codex',
  // Codex takes the answer `ask` for a failed hook, and runs the tool.
  can: { ask: false, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.codex(?:\/hooks\.json|\/config\.toml|(?:\/agents)?\/tiergate[^/]*)?/],
  home: { folder: '.codex', variable: 'CODEX_HOME' },
  installer: async () => (await import('./install.js')).installCodex,
  callMarks: async () => (await import('./call-marks.js')).callMarks,
  hooks: async () => (await import('./hook.js')).CODEX,
  transcripts: async () => (await import('./transcript.js')).transcripts,
  exporter: async () => (await import('./export.js')).exportCodex,
  preset: async () => (await import('./preset.js')).preset,
};
