import { lock } from 'proper-lockfile';
import { InputError } from '../problems.js';
import { makeLocalDir } from './workspace.js';

/** About half a minute, which outlasts the lock of a command that was killed. */
const RETRIES = { retries: 300, factor: 1, minTimeout: 60, randomize: true };

/** Runs a read and rewrite of policy files alone, so that two commands at once cannot lose each other's edit. */
export async function withPolicyLock<Result>(localDir: string, edit: () => Result | Promise<Result>): Promise<Result> {
  const folder = makeLocalDir(localDir);
  const lockfilePath = `${folder}/policy.lock`;
  const release = await lock(folder, { lockfilePath, retries: RETRIES }).catch((error: Error) => {
    throw new InputError({ file: lockfilePath, cause: `the policy could not be locked for an edit: ${error.message}` });
  });
  try {
    return await edit();
  } finally {
    await release();
  }
}
