import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GitRepository } from '../exact/repository.js';

// `git push --mirror` sends every ref of the user's repository, and others on the machine can often read its objects.
// So files that may be secret are kept in a repository of their own. It lies in `.git`, where `git clean` cannot reach.

const FOLDER = 'tiergate.git';

function folderOf(user: GitRepository): string {
  return join(user.lastingFact('--git-common-dir'), FOLDER);
}

export function privateRepository(user: GitRepository): GitRepository {
  return GitRepository.bare(folderOf(user), user.objectFormat());
}

export function existingPrivateRepository(user: GitRepository): GitRepository | undefined {
  const folder = folderOf(user);
  return existsSync(join(folder, 'objects')) ? GitRepository.bare(folder) : undefined;
}

/** The user's repository at `folder`, which can also read the private one's objects. */
export function readingBoth(folder: string, own?: GitRepository): GitRepository {
  // The quotes keep a colon in the path from being read as a separator.
  return new GitRepository(
    folder,
    own && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(own.folder, 'objects')) },
  );
}
