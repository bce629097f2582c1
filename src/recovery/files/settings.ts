import { join, relative } from 'node:path';
import { validateRecoveryFile } from '../../generated/recovery.js';
import { parseYaml } from '../../input/yaml.js';
import { POLICY_FOLDER } from '../../policy-folder.js';
import { InputError } from '../../problems.js';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import type { Workspace } from '../../storage/workspace.js';
import { type Action, type Actions, BUILT_IN_ACTIONS, MOST_ACTIONS } from '../actions.js';
import type { RecoveryFile } from '../recovery.schema.js';
import { actionName } from '../rows.js';

export interface Settings extends Omit<RecoveryFile, 'actions'> {
  /** The built-in actions, as the file changes them, and those that it adds. */
  actions: Actions;
}

const NEW_ACTION: Action = { gear: 'fast', start: 'clean' };

/** Reads `orchestration/recovery.yaml`. With no such file, every setting has its default. */
export function loadSettings({ root, project }: Workspace): Settings {
  const folder = join(root ?? join(project, POLICY_FOLDER), 'orchestration');
  const [found, twin] = ['recovery.yaml', 'recovery.yml'].flatMap((name) => {
    const file = relative('.', join(folder, name));
    const text = readTextIfPresent(file, MEBIBYTE);
    return text === undefined ? [] : [{ file, text }];
  });
  if (twin) throw new InputError({ file: twin.file, cause: 'recovery.yaml is there too', remedy: 'Keep one of them.' });
  const { value, locate } = parseYaml(found?.file ?? '', found?.text ?? '', validateRecoveryFile);
  const actions = { ...BUILT_IN_ACTIONS };
  for (const [typed, declared] of Object.entries(value.actions)) {
    const name = actionName(typed);
    actions[name] = { ...(BUILT_IN_ACTIONS[name] ?? NEW_ACTION), ...declared };
  }
  if (Object.keys(actions).length > MOST_ACTIONS) {
    throw new InputError({
      ...locate(['actions']),
      cause: `there may be ${MOST_ACTIONS} actions, the built-in three included`,
    });
  }
  for (const [name, action] of Object.entries(actions)) actions[name] = { cost: value.costs[action.gear], ...action };
  return { ...value, actions };
}
