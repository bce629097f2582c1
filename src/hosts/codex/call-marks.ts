import { tryParseJson } from '../../json.js';
import { fieldsOf } from '../../json-fields.js';
import type { CallMarks } from '../call-marks.js';

export const callMarks: CallMarks = {
  sessionHeaders: ['session-id', 'session_id'],
  relayedHeaders: ['x-codex-', 'originator', 'thread-id'],
  tags: [
    'environment_context',
    'user_instructions',
    'user_shell_command',
    'turn_aborted',
    'subagent_notification',
    'hook_prompt',
    'skill',
  ],
  summaries: ['Another language model started to solve this problem'],
  heading: /# AGENTS\.md instructions.*/,
  purposeOf(header) {
    const turn = fieldsOf(tryParseJson(header('x-codex-turn-metadata') ?? '{}'));
    const { request_kind: kind = 'turn', thread_source: source, parent_thread_id: parent } = turn;
    if (source === 'guardian_review' || (kind !== 'turn' && kind !== 'compaction')) return 'side';
    if (kind === 'compaction') return parent ? 'side' : 'compaction';
    return parent || header('x-openai-subagent') ? 'member' : undefined;
  },
};
