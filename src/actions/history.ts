import type { Invocation } from '../shell/line.js';
import { programOf } from '../shell/words.js';
import type { Repository, Sighting, Surroundings } from './action.js';
import { branchEntered, gitCommandOf, WHOLE_REPOSITORY } from './git.js';
import { absolutePath } from './places.js';

const SWITCHES_TARGET = /^(use-context|set-context|select|switch|link|use|login|set|kubectx|kubens)$/;

/** The guard sees the disk as it is before a line runs. This is what the line's earlier commands will have changed. */
export class LineHistory {
  /** The commands that chose another cluster, account or workspace. */
  readonly switches: string[][] = [];
  private readonly branches = new Map<string, string>();
  private hasMovedWork = false;

  constructor(private readonly around: Surroundings) {}

  add(invocation: Invocation): void {
    const { argv } = invocation;
    const git = gitCommandOf(invocation);
    if (!git) {
      this.hasMovedWork ||= programOf(argv) === 'mv';
      if (argv.slice(0, 3).some((word) => SWITCHES_TARGET.test(word))) this.switches.push(argv);
      return;
    }
    const branch = branchEntered(git);
    if (branch) this.branches.set(git.folder, branch);
    const stashes = git.name === 'stash' && /^(-|push$|save$|$)/.test(git.args[0] ?? '');
    this.hasMovedWork ||= stashes || git.name === 'add' || git.name === 'mv';
  }

  repository({ host }: Invocation, folder: string): Repository {
    const onDisk = host ? undefined : this.around.disk?.repository(absolutePath(this.around, folder));
    return { remotes: {}, ...onDisk, branch: this.branches.get(folder) ?? onDisk?.branch };
  }

  /** Once work has been moved, as in `git add -A && git reset --hard`, any of it may be what is discarded. */
  withMovedWork(sighting: Sighting): Sighting {
    const { atRisk } = sighting;
    if (!atRisk || !this.hasMovedWork) return sighting;
    const loss = { ...atRisk.loss, tracked: WHOLE_REPOSITORY, untracked: WHOLE_REPOSITORY };
    return { ...sighting, atRisk: { ...atRisk, loss } };
  }
}
