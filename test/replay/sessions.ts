import { ANYWHERE } from '../../src/actions/action.js';
import { soundPolicy } from '../../src/loading/load.js';
import { replayTurns } from '../../src/replay/player.js';
import { neutralSession } from '../../src/transcripts/neutral.js';
import { policyFiles } from '../support/policy.js';

export const write = (path, added = 60) => ({ tool: 'write', path, added, removed: 0 });
export const policyWith = (changes = {}) => soundPolicy(policyFiles(changes)).policy;
const POLICY = policyWith();

/** Replays turns in the neutral format, in a project that is not on the disk. */
export function play(turns, policy = POLICY) {
  const session = neutralSession({ turns }, { file: 'test' }, 'test');
  const locate = (_cwd, path) => (path.startsWith('/tmp/') ? [] : [{ path, own: false }]);
  return replayTurns({ policy, locate, surroundings: () => ANYWHERE }, session.turns);
}
