import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  userAgent: 'QwenCode/',
  sidePrompts: ['You are now acting as the managed memory'],
};
