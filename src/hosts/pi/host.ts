import type { Host } from '../host.js';

export const pi: Host = {
  id: 'pi',
  name: 'Pi',
  can: { ask: true, holdFinish: true, setLeadModel: false },
  ownFiles: [/\.pi(?:\/extensions)?/, /\.pi(?:\/agent)?\/(?:agents|extensions)\/tiergate[^/]*/],
  installer: async () => (await import('./install.js')).installPi,
  exporter: async () => (await import('./export.js')).exportPi,
  transcripts: async () => (await import('./transcript.js')).readPiCalls,
  preset: async () => (await import('./preset.js')).preset,
};
