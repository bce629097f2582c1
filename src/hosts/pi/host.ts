import type { Host } from '../host.js';

export const pi: Host = {
  id: 'pi',
  name: 'Pi',
  can: { ask: true, holdFinish: true, setLeadModel: true },
  home: { variable: 'PI_CODING_AGENT_DIR', folder: '.pi/agent' },
  ownFiles: [
    /\.pi(?:\/extensions)?/,
    /\.pi\/(?:agents|extensions)\/tiergate[^/]*/,
    /\.pi\/agent(?:\/extensions|\/(?:agents|extensions)\/tiergate[^/]*)?/,
  ],
  installer: async () => (await import('./install.js')).installPi,
  callMarks: async () => (await import('./call-marks.js')).callMarks,
  transcripts: async () => (await import('./transcript.js')).transcripts,
  exporter: async () => (await import('./export.js')).exportPi,
  preset: async () => (await import('./preset.js')).preset,
};
