import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  userAgent: 'QwenCode/',
  tags: ['qwen:user-prompt-submit-context', 'qwen:session-start-context'],
  sidePrompts: ['You are now acting as the managed memory'],
};
