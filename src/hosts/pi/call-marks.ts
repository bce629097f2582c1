import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  sessionHeaders: ['session_id', 'x-session-affinity'],
  userAgent: 'pi/',
  tags: ['skill'],
  messages: ['Attached image(s) from tool result'],
  summaries: ['The conversation history before this point was compacted', 'The following is a summary of a branch'],
  sidePrompts: ['You are a context summarization assistant'],
};
