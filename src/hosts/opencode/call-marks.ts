import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  sessionHeaders: ['x-opencode-session-id'],
  relayedHeaders: ['x-opencode-'],
  messages: ['What did we do so far?', 'Continue if you have next steps'],
  sidePrompts: ['You are a title generator', 'You are a context summarization agent'],
};
