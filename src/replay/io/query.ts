import type { Policy } from '../../policy/policy.js';
import type { Workspace } from '../../storage/workspace.js';

export interface ReplayQuery {
  workspace: Workspace;
  policy: Policy;
  /** Another policy to compare with. */
  base?: Policy;
  /** Files and folders of transcripts. With none, and no `range`, the project's own are found. */
  paths: readonly string[];
  range?: string;
  /** Epoch milliseconds. */
  since?: number;
  /** Only the sessions whose id starts with this. */
  only?: string;
  /** Also find the noisiest rules, which takes more replays. */
  advise?: boolean;
  keepText?: boolean;
  onProgress?(message: string): void;
}
