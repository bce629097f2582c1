import { ANYWHERE } from '../../src/actions/action.js';
import { soundPolicy } from '../../src/loading/load.js';
import { replayTurns } from '../../src/replay/player.js';
import { neutralSession } from '../../src/transcripts/neutral.js';
import { policyFiles } from '../support/policy.js';

export const write = (path, added = 60) => ({ tool: 'write', path, added, removed: 0 });
export const policyWith = (changes = {}) => soundPolicy(policyFiles(changes)).policy;
const POLICY = policyWith();

/** Replays turns in a project that is not on the disk. */
export function playRecorded(turns, policy = POLICY) {
  const locate = (_cwd, path) => (path.startsWith('/tmp/') ? [] : [{ path, own: false }]);
  return replayTurns({ policy, locate, surroundings: () => ANYWHERE }, turns);
}

export const recordedTurns = (turns) => neutralSession({ turns }, { file: 'test' }, 'test').turns;
export const play = (turns, policy = POLICY) => playRecorded(recordedTurns(turns), policy);
