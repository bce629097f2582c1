import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { type Fields, fieldsOf, objectsOf } from '../../json-fields.js';
import { namesIn } from '../../storage/folder.js';
import { MEBIBYTE, readText } from '../../storage/text.js';

function readTeam(file: string): Fields {
  try {
    return fieldsOf(parseJson(readText(file, 64 * MEBIBYTE), { file }));
  } catch {
    // A stray file, or another captain's damaged record.
    return {};
  }
}

/** The tasks of the captain's live team. AgentTeams adds repairs and reviews to them that no tool call shows. */
export function teamTasks(stateDir: string, captain: string): Fields[] {
  const teams = namesIn(stateDir).map((name) => readTeam(join(stateDir, name, 'team.json')));
  return objectsOf(teams.find(({ captainSessionId }) => captainSessionId === captain)?.tasks);
}

/** Whether a member has a task in hand or ready to claim, so that the captain will be woken again. */
export function isAtWork(tasks: readonly Fields[]): boolean {
  const done = new Set(tasks.filter(({ status }) => status === 'completed').map(({ id }) => id));
  return tasks.some(({ status, assignee, dependencies }) => {
    const ready = status === 'pending' && [dependencies ?? []].flat().every((id) => done.has(id));
    return assignee !== 'captain' && (ready || status === 'claimed' || status === 'in_progress');
  });
}
