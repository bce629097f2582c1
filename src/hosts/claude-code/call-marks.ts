import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  sessionHeaders: ['x-claude-code-session-id'],
  relayedHeaders: ['x-claude-code-', 'x-app$'],
  tags: [
    'local-command-stdout',
    'local-command-stderr',
    'local-command-caveat',
    'bash-stdout',
    'bash-stderr',
    'task-notification',
    'ide_opened_file',
    'ide_selection',
  ],
  messages: ['Base directory for this skill:', '[Request interrupted by user'],
  summaries: ['This session is being continued from a previous conversation'],
  heading: /Stop hook feedback:\s*(?:\[.*\]:)?/,
  purposeOf(header) {
    const kind = header('x-claude-code-request-class');
    const isMember = header('x-claude-code-agent-id') !== undefined || kind === 'subagent';
    if (kind === 'compaction') return isMember ? 'side' : 'compaction';
    if (kind === 'auxiliary') return 'side';
    return isMember ? 'member' : undefined;
  },
};
