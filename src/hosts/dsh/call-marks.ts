import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  sessionHeaders: ['x-deepseek-harness-session-id'],
  relayedHeaders: ['x-deepseek-harness-'],
  tags: ['skill_content'],
  messages: ['Current runtime context'],
  summaries: ['This is an automatically generated checkpoint'],
  sidePrompts: ['Create a concise title for an AI coding-assistant session'],
  purposeOf: (header) => (header('x-deepseek-harness-compact') ? 'compaction' : undefined),
};
