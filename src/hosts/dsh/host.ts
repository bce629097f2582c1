import type { Host } from '../host.js';

export const dsh: Host = {
  id: 'dsh',
  name: 'DeepSeek Harness',
  can: { ask: true, holdFinish: true, setLeadModel: true },
  home: { variable: 'DSH_HOME', folder: '.dsh' },
  ownFiles: [/\.dsh\/(?:.*\/)?cordis\.patch\.yml/],
  installer: async () => (await import('./install.js')).installDsh,
  callMarks: async () => (await import('./call-marks.js')).callMarks,
  transcripts: async () => (await import('./transcript.js')).transcripts,
  exporter: async () => (await import('./export.js')).exportDsh,
};
