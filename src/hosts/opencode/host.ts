import type { Host } from '../host.js';

export const opencode: Host = {
  id: 'opencode',
  name: 'OpenCode',
  can: { ask: false, holdFinish: true, setLeadModel: true },
  home: { variable: 'XDG_CONFIG_HOME', folder: '.config' },
  ownFiles: [/\.opencode(?:\/plugins(?:\/tiergate[^/]*)?)?/, /\.config\/opencode(?:\/plugins(?:\/tiergate[^/]*)?)?/],
  noteFolders: ['.local/share/opencode/plans'],
  transcripts: async () => (await import('./transcript.js')).transcripts,
  installer: async () => (await import('./install.js')).installOpenCode,
  callMarks: async () => (await import('./call-marks.js')).callMarks,
};
